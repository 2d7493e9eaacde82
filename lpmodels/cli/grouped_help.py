"""Help that shows a command's flags in groups, and only those of the model that was named."""

from collections import defaultdict
from dataclasses import fields
from typing import Any

from typer.core import TyperCommand

from lpmodels.cli.flags import FLAGS, GROUPS
from lpmodels.fitted.kinds import KINDS
from lpmodels.tables.options import Options

_DATA, _OUTPUT, _READING = "The data", "Output", "How DATA is read, where the file leaves a doubt"
_TITLES = {
    **dict.fromkeys(["target", "time", "event", "drop", "pairs", "key", "groups"], _DATA),
    **{name: title for title, flags in GROUPS.items() for name in flags},
    **dict.fromkeys(["save", "certificate", "report", "test", "by", "export"], _OUTPUT),
    **dict.fromkeys(["ranks", "as_json"], _OUTPUT),
    **dict.fromkeys((field.name for field in fields(Options)), _READING),
}
_ORDER = dict.fromkeys(["Arguments", _DATA, _OUTPUT, *GROUPS, _READING, "Other"])
_NOT_FOR = {
    "pairs": ("target", "time", "event", "test", "by"),
    "events": ("target", "pairs", "key", "ranks"),
    **dict.fromkeys(["classes", "scores"], ("time", "event", "pairs", "key", "ranks")),
}


class GroupedHelp(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """--help is acted on before the arguments are read, so the model is looked for here."""
        ctx.meta["model"] = next((word for word in args if word in KINDS), None)
        return super().parse_args(ctx, args)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        model, sections = ctx.meta.get("model"), defaultdict(list)
        for param in self.get_params(ctx):
            name, record = str(param.name), param.get_help_record(ctx)
            if record is None or (model and name in _NOT_FOR[KINDS[model].target]):
                continue
            if model and name == "certificate" and KINDS[model].family != "rules":
                continue
            text = FLAGS[name].help(model) if name in FLAGS else record[1]
            title = "Arguments" if param.param_type_name == "argument" else "Other"
            if text:
                sections[_TITLES.get(name, title)].append((record[0], text))
        for title in filter(sections.get, _ORDER):
            with formatter.section(title):
                formatter.write_dl(sections[title])
