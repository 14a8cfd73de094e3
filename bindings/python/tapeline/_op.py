"""The callable for an op. The extension converts its arguments and runs it."""

from typing import Self

from tapeline import _native


class Op(_native.OpCaller):
    """Made as Op(type, inputs, attributes, number of outputs or -1, whether it is elementwise).

    An input or an attribute is (name, tl_attr_kind or 0, flags), and then any default.
    """

    def named(self, name: str, signature: str, doc: str) -> Self:
        self.__name__ = self.__qualname__ = name
        self.__module__ = "tapeline.ops"
        self.__text_signature__ = signature
        self.__doc__ = doc
        return self

    def __repr__(self) -> str:
        return f"<function tapeline.ops.{self.__name__}>"

    def __reduce__(self) -> str:
        return self.__name__
