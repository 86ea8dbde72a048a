"""Turns keywords into the command line's options, going by the library's own table of those."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._errors import Error

Option = tuple[str, str | None]


def is_list(value: Any) -> bool:
    is_scalar = isinstance(value, str | bytes | os.PathLike) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar


def spell(value: Any, separator: str = ",") -> str:
    if hasattr(value, "tolist"):  # a NumPy array or number
        value = value.tolist()
    if is_list(value):
        return separator.join(spell(each) for each in value)
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    return "?" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def values_for(form: str, given: Any) -> Iterator[str]:
    """`form` is the option's placeholder, such as NAME=N[..M]."""
    takes_range = ".." in form.replace("...", "")
    if isinstance(given, Mapping):
        for key, value in given.items():
            if isinstance(value, range) and takes_range:
                value = (value.start, value.stop - 1)
            yield f"{spell(key)}={spell(value, '..' if takes_range else ',')}"
    elif is_list(given) and not form.startswith("A,"):
        yield from map(spell, given)
    else:
        yield spell(given)


def options_from(keywords: Mapping[str, Any], forms: Mapping[str, str | None]) -> list[Option]:
    """`forms` has each option's placeholder, or None for a switch. The library refuses the rest."""
    options: list[Option] = []
    for keyword, given in keywords.items():
        name = f"-{keyword}" if f"-{keyword}" in forms else f"--{keyword.replace('_', '-')}"
        form = forms.get(name)
        if name in forms and (given is None or given is False):
            continue
        if given is True:
            options.append((name, None))
        elif form:
            options += [(name, value) for value in values_for(form, given)]
        else:
            options.append((name, spell(given)))
    for name, value in options:
        if "\0" in f"{name}{value}":
            raise Error(f"the option {name!r} has a NUL character in it")
    return options
