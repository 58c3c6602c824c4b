"""Arithmetic on text from a model, which must never reach eval()."""

import ast
import operator
from collections.abc import Callable
from fractions import Fraction

OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def calculated(expression: str) -> str:
    try:
        return f"{float(_value_of(ast.parse(expression.strip(), mode='eval').body)):.15g}"
    except ZeroDivisionError:
        return "That divides by zero."
    except (SyntaxError, ValueError, OverflowError):
        return "Use only numbers, + - * / and brackets."


def _value_of(node: ast.expr) -> Fraction:
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return Fraction(str(node.value))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -_value_of(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](_value_of(node.left), _value_of(node.right))
    raise ValueError
