"""Write the pages that are derived from the code. ``make docs`` runs this."""

import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path

import click

import grpcls
from grpcls.cli.main import COMMANDS, main
from grpcls.core.results import Results
from grpcls.core.table import Table
from grpcls.runner.schema import spec_schema

COMMANDS_INTRO = """\
# Commands

`grpcls COMMAND --help` prints the same, and `python -m grpcls` works too. Results go to standard
output; progress and notes go to standard error.

| Exit status | Meaning |
|---|---|
| 0 | Done. |
| 1 | A cell of a spec failed, or a reproduction had an unexpected verdict. |
| 2 | Bad input. One message says where, what and the cure. |
| 130 | Interrupted. |

For shell completion, add one of these to your shell's start-up file:

```sh
eval "$(_GRPCLS_COMPLETE=bash_source grpcls)"    # ~/.bashrc
eval "$(_GRPCLS_COMPLETE=zsh_source grpcls)"     # ~/.zshrc
_GRPCLS_COMPLETE=fish_source grpcls | source     # ~/.config/fish/config.fish
```"""

API_INTRO = """\
# Python

Each command is a thin shell over one function of `grpcls`. Bad input raises `grpcls.InputError`, a
`ValueError`, with the command's message. Nothing is printed or written unless you ask.

The names on this page and in [plug-ins](plugins.md) are the public interface."""


def pages() -> dict[str, str]:
    """Return the text of each derived file by its name."""
    return {
        "commands.md": "\n\n".join([COMMANDS_INTRO, *_commands()]) + "\n",
        "api.md": "\n\n".join([API_INTRO, *_api()]) + "\n",
        "spec.schema.json": json.dumps(spec_schema(), separators=(",", ":")) + "\n",
    }


def _commands() -> Iterator[str]:
    for name in COMMANDS:
        command = main.get_command(click.Context(main), name)
        context = click.Context(command)
        usage = " ".join(["grpcls", name, *command.collect_usage_pieces(context)])
        words, _, examples = inspect.cleandoc(command.help).rpartition("\b")
        lines = [line.strip() for line in examples.splitlines()[2:]]
        records = filter(None, (option.get_help_record(context) for option in command.params))
        rows = (f"| `{_cell(names)}` | {_cell(meaning)} |" for names, meaning in records)
        yield from (f"## {name}", f"`{usage}`", words.replace("\b\n", "").strip())
        yield "\n".join(["```sh", *lines, "```"])
        yield "\n".join(["| Option | Meaning |", "|---|---|", *rows])


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def _api() -> Iterator[str]:
    public = [getattr(grpcls, name) for name in dir(grpcls) if not name.startswith("_")]
    for item in [*sorted(public, key=inspect.isclass), Table, Results]:
        yield f"## {item.__name__}"
        yield from _described(item)
        for name, member in vars(item).items() if inspect.isclass(item) else ():
            if inspect.isfunction(member) and not name.startswith(("_", "set_")):
                yield from _described(member)


def _described(item: object) -> Iterator[str]:
    """Yield a call without its annotations, and the docstring as Markdown."""
    if inspect.isfunction(item) or item is grpcls.GroupClassifier:
        given = [p for p in inspect.signature(item).parameters.values() if p.name != "self"]
        bare = inspect.Signature([p.replace(annotation=p.empty) for p in given])
        yield f"`{item.__qualname__}{bare}`"
    text = inspect.cleandoc(item.__doc__ or "").partition("\nExamples\n")[0]
    text = re.sub(r":\w+:`", "`", text).replace("``", "`")
    summary, *sections = re.split(r"^(.+)\n-{3,}\n", text, flags=re.MULTILINE)
    yield from filter(None, [summary.strip()])
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        yield f"{title}:"
        if title in ("Parameters", "Returns", "Attributes"):
            yield "\n".join(map(_item, re.split(r"\n(?=\S)", body.strip())))
        else:
            yield body.strip()


def _item(text: str) -> str:
    head, _, meaning = text.partition("\n")
    name, _, kind = head.partition(" : ")
    return f"- `{name}`" + f" ({kind})" * bool(kind) + f": {_cell(meaning)}" * bool(meaning)


if __name__ == "__main__":
    for file, content in pages().items():
        Path(__file__).with_name(file).write_text(content, "utf-8")
