"""Boards, from the host's side: finding, flashing, syncing and watching them, real or virtual.

`flash`, `hub`, `sync`, `wipe` and `doctor` are the jobs. They print nothing and ask through a `Dialogue`.
Below them, `survey` reads a board and `transfer` changes it, both by `steps` that `link` carries to `agent`.
"""
