"""Gives the firmware's private names short aliases, which modules share. A board stores each name for good.

Only names that nothing outside their module or class can use are replaced: those with a leading underscore,
parameters that no call names, and a module's functions and values that no other imports.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

_FIELDS = {
    ast.Name: "id",
    ast.Attribute: "attr",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
}


def shorten(trees: Mapping[str, ast.Module], keep: Iterable[str]) -> None:
    """Rename in place. Two names that could meet in one scope or one object never share an alias."""
    fixed = {*keep, *dir(builtins), *(name for tree in trees.values() for name in _fixed_names(tree))}
    used = {module: set(_names(tree)) for module, tree in trees.items()}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    private = {name for names in used.values() for name in names if re.fullmatch(r"_[A-Za-z]\w*", name)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    top_level = {name for tree in trees.values() for name in _defined(tree)}
    public = {name for tree in trees.values() for name in _members(tree)} - private
    families = [set().union(*(used[other] for other in _family(module, trees))) for module in trees]

    aliases: dict[str, str] = {}
    for name in sorted((private | parameters | top_level) - public - fixed - {"self"}):
        taken = {aliases.get(other, other) for family in families if name in family for other in family}
        aliases[name] = next(alias for number in count() if (alias := f"_{number}") not in taken)
    for node in nodes:
        if field := _FIELDS.get(type(node)):
            setattr(node, field, aliases.get(getattr(node, field), getattr(node, field)))


def _names(tree: ast.AST) -> Iterator[str]:
    return (getattr(node, _FIELDS[type(node)]) for node in ast.walk(tree) if type(node) in _FIELDS)


def _fixed_names(tree: ast.Module) -> Iterator[str]:
    """Those that are spelled where no alias would follow, or that may belong to someone else's object."""
    for node in ast.walk(tree):
        match node:
            case ast.Constant(str(name)) | ast.keyword(str(name)) | ast.ExceptHandler(_, str(name)):
                yield name
            case ast.alias(name, other):
                yield from (name, other or name)
            case ast.Global(names) | ast.Nonlocal(names):
                yield from names
            case ast.Attribute(owner, name) if ast.unparse(owner) != "self":
                yield name


def _defined(scope: ast.Module | ast.ClassDef) -> Iterator[str]:
    for statement in scope.body:
        match statement:
            case ast.FunctionDef(name):
                yield name
            case ast.Assign() | ast.AnnAssign():
                stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
                yield from (node.id for node in stored if isinstance(node.ctx, ast.Store))


def _members(tree: ast.Module) -> Iterator[str]:
    """Classes, and what they and their objects hold."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.ClassDef):
            yield from (node.name, *_defined(node))


def _family(module: str, trees: Mapping[str, ast.Module]) -> set[str]:
    """A module, and those that define the ancestors of its classes."""

    def classes(name: str) -> list[ast.ClassDef]:
        return [node for node in ast.walk(trees[name]) if isinstance(node, ast.ClassDef)]

    bases = {name for node in classes(module) for base in node.bases for name in _names(base)}
    others = {name: tree for name, tree in trees.items() if name != module}
    parents = [name for name in others if bases & {node.name for node in classes(name)}] if bases else []
    return {module}.union(*(_family(name, others) for name in parents))
