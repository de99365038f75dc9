"""The command line. Each command imports what it needs when it runs, so that --help is quick."""

import logging
import sys
import warnings

import typer

from bot.cli import backtest, backup, doctor, duplicates, outbox, people, readings
from bot.cli.asking import ask, chat, extract
from bot.cli.evaluating import evaluate
from bot.cli.importing import import_logs, list_imports, undo_import
from bot.cli.labelling import label
from bot.cli.model_server import model_server
from bot.cli.serving import demo, serve
from bot.cli.terminal import printable, use_utf8
from bot.cli.training import models, train
from nlu_models.errors import UserError

app = typer.Typer(
    help="Ranked causes and repairs for a fault, from your own repair log.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they can print local variables, secrets among them
    rich_markup_mode=None,
)
app.command()(demo)
app.command("import")(import_logs)
app.command("imports")(list_imports)
app.command("undo")(undo_import)
app.command()(ask)
app.command()(chat)
app.command()(serve)
app.command("model-server")(model_server)
app.command()(extract)
app.command()(evaluate)
app.add_typer(train, name="train")
app.add_typer(models, name="models")
app.add_typer(label, name="label")
for module in (duplicates, readings, backtest, people, outbox, backup, doctor):
    app.add_typer(module.commands)


def main() -> None:
    use_utf8()
    # Sanic, which rasa-sdk imports, raises these whenever it is compiled, as on the first run after an install by uv.
    warnings.filterwarnings("ignore", category=SyntaxWarning)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    try:
        app(prog_name="faultbot")
    except UserError as error:
        sys.exit(printable(str(error)))
    except OSError as error:  # a full disk, or a file that is another user's
        place = f"Cannot use {error.filename}" if error.filename else "Cannot go on"
        sys.exit(printable(f"{place}: {error.strerror or error}."))
