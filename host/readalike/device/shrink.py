"""Makes the firmware's source cheaper to hold. A board keeps all loaded code, and every name, in its heap.

MicroPython folds a constant only within its own module, and still stores it. Here constants are folded
across modules, and the definitions and imports that nothing then needs are left out.
"""

import ast
from collections.abc import Iterator, Mapping
from importlib.util import resolve_name

from readalike.device import aliases

Constants = dict[str, object]  # by dotted name

_NATIVE = "readalike_badge.native"
_KNOWN_TO_THE_COMPILER = ("const", "micropython", "ptr8", "ptr16", "ptr32")
_LONGEST_TEXT = 10  # up to here, MicroPython stores a text once however often it occurs
_FOLDABLE = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)


def shrink(sources: Mapping[str, str], entry: str) -> dict[str, str]:
    """New source for each module, by its dotted name. `entry` is the script that starts them."""
    trees = {name: ast.parse(source) for name, source in sources.items()}
    constants: Constants = {f"{_NATIVE}.NATIVE": True}
    before = None
    while before != len(constants):  # one constant may rest on another module's
        before = len(constants)
        for name, tree in trees.items():
            _Folding(name, tree, constants).run()
    while _drop_unused(trees, ast.parse(entry)):
        pass
    aliases.shorten(trees, keep=(*_KNOWN_TO_THE_COMPILER, *_mentions(ast.parse(entry))))
    return {name: ast.unparse(tree) for name, tree in trees.items()}


class _Folding(ast.NodeTransformer):
    def __init__(self, module: str, tree: ast.Module, constants: Constants) -> None:
        self._module, self._tree, self._constants = module.removesuffix(".__init__"), tree, constants
        self._imported = {
            alias.asname or alias.name: f"{_origin(module, node)}.{alias.name}"
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }

    def run(self) -> None:
        folded = (self.visit(statement) for statement in self._tree.body)
        self._tree.body = [statement for statement in folded if statement and not self._defines(statement)]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._value(self._imported.get(node.id, f"{self._module}.{node.id}"), node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        module = self._imported.get(node.value.id) if isinstance(node.value, ast.Name) else None
        return self._value(f"{module}.{node.attr}", node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return self.visit(node.args[0]) if ast.unparse(node.func) == "const" else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | None:
        if ast.unparse(node.test) != "TYPE_CHECKING":
            return self.generic_visit(node)
        return self.generic_visit(ast.If(ast.Constant(True), node.orelse, [])) if node.orelse else None

    def _value(self, name: str, node: ast.Name | ast.Attribute) -> ast.expr:
        if name not in self._constants or not isinstance(node.ctx, ast.Load):
            return node
        return ast.parse(repr(self._constants[name]), mode="eval").body  # which brackets a minus sign

    def _defines(self, statement: ast.stmt) -> bool:
        """Whether a statement gives names in capitals to whole numbers or short texts. If so, note them."""
        if not isinstance(statement, ast.Assign) or not all(
            isinstance(node, _FOLDABLE) for node in ast.walk(statement.value)
        ):
            return False
        defined: Constants = {}
        exec(ast.unparse(statement), {}, defined)
        if not all(name.isupper() and _is_small(value) for name, value in defined.items()):
            return False
        self._constants |= {f"{self._module}.{name}": value for name, value in defined.items()}
        return True


def _is_small(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, str) and len(value) <= _LONGEST_TEXT)


def _origin(module: str, node: ast.ImportFrom) -> str:
    return resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])


def _drop_unused(trees: Mapping[str, ast.Module], entry: ast.Module) -> bool:
    """Leave out imports that a module does not use, and functions that only the host calls."""
    anywhere = {name for tree in (entry, *trees.values()) for name in _mentions(tree)}
    dropped = False
    for module, tree in trees.items():
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                implicit = _KNOWN_TO_THE_COMPILER if _origin(module, node) == _NATIVE else ()
                kept = [
                    each for each in node.names if (each.asname or each.name) in used.difference(implicit)
                ]
                dropped |= kept != node.names
                node.names = kept
        body = [each for each in tree.body if not isinstance(each, ast.FunctionDef) or each.name in anywhere]
        dropped |= body != tree.body
        tree.body = body
        _EmptyImports().visit(tree)
    return dropped


def _mentions(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name) | ast.Constant(str(name)):
                yield name


class _EmptyImports(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        return node if node.names else ast.Pass()
