"""label export, label import and label agreement."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import printable
from nlu_models.errors import UserError

label = typer.Typer(
    help="Correct the extractor's spans in Label Studio. Needs the extra 'train'.", no_args_is_help=True
)

# Pre-labelling every text of a large log would take hours.
_TEXTS_READ = 5000


@label.command("export")
def export_tasks(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new JSON file.")],
    count: Annotated[int, typer.Option(min=1, metavar="N", help="How many texts.")] = 100,
) -> None:
    """Write the texts that the extractor is least sure of, pre-labelled, as Label Studio tasks."""
    from bot.cli.progress import show_progress
    from bot.labelling.choosing import choose
    from bot.labelling.corrections import read_corrections
    from bot.labelling.drafts import serving_drafter
    from bot.labelling.tasks import labelling_config, write_tasks
    from bot.labelling.texts import unlabelled_texts
    from bot.opening import open_site
    from bot.settings import Settings

    if file.exists():
        raise UserError(f"{file} exists, and may hold someone's work. Give another name, or delete it.")
    settings = Settings()
    corrected = [example.text for example in read_corrections(settings.home)]
    with open_site(settings) as site, show_progress() as progress:
        cases = (stored.case for stored in site.store.all_cases())
        texts = unlabelled_texts(cases, corrected)[: max(_TEXTS_READ, 2 * count)]
        if not texts:
            raise UserError("There is no text left to label. Add a repair log with: faultbot import FILE")
        drafter = serving_drafter(site, site.registry)
        drafts = []
        for text in texts:
            drafts.append(drafter.draft(text))
            progress("Pre-labelling", len(drafts), len(texts))
    chosen = choose(drafts, count)
    write_tasks(file, chosen, drafter.name)
    print(printable(f"Wrote {len(chosen):,} of {len(texts):,} texts to {file}, pre-labelled by {drafter.name}."))
    print("In Label Studio, create a project, import that file, and paste this under Labeling Setup, Code:\n")
    print(printable(labelling_config(drafter.labels)))
    print("\nWhen the texts are corrected, export them as JSON and run: faultbot label import FILE")


@label.command("import")
def import_corrections(files: Annotated[list[Path], typer.Argument(metavar="FILE...")]) -> None:
    """Keep the corrections in Label Studio's JSON or JSON-MIN exports, for training."""
    from bot.labelling.corrections import FILE_NAME, add_corrections
    from bot.labelling.exports import read_export, settle
    from bot.settings import Settings
    from graph.learned.spans import OWN_LABELS

    home = Settings().home
    submissions = [submission for file in files for submission in read_export(file)]
    labels = settle(submissions)
    outcomes = add_corrections(home, labels)
    counts = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.items())
    print(printable(f"Kept {len(labels):,} texts in {home / FILE_NAME}: {counts}."))
    spans = Counter(entity.label for entities in labels.values() for entity in entities)
    print(printable("Spans: " + (", ".join(f"{number:,} {name}" for name, number in sorted(spans.items())) or "none")))
    if disputed := {one.text for one in submissions if one.entities != labels[one.text]}:
        print(
            f"Texts labelled in more than one way: {len(disputed):,}. The ground truth was kept, or else the latest. "
            "See: faultbot label agreement"
        )
    # Plain `train` adds the rules' spans, which would contradict another label set.
    how = "" if spans.keys() <= set(OWN_LABELS) else f" extractor --data {home / FILE_NAME}"
    print(printable(f"To learn from them, run: faultbot train{how}"))


@label.command()
def agreement(
    first: Annotated[Path, typer.Argument(metavar="A", help="A Label Studio export.")],
    second: Annotated[
        Path | None, typer.Argument(metavar="[B]", help="Without it, A's labellers are compared.")
    ] = None,
) -> None:
    """Report the span F1 between two labellers, on the texts that both labelled."""
    from bot.labelling.agreement import compare, compare_labellers, report
    from bot.labelling.exports import read_export, settle

    if second:
        comparisons = [compare((str(first), str(second)), settle(read_export(first)), settle(read_export(second)))]
    else:
        comparisons = list(compare_labellers(read_export(first)))
    if not comparisons:
        raise UserError(f"{first} holds the work of one labeller. Give the other's export as a second file.")
    reports = ["\n".join(map(printable, report(comparison))) for comparison in comparisons if comparison.labels]
    if not reports:
        raise UserError("The labellers have no text with a span in common. Give both the same tasks.")
    print(*reports, sep="\n\n")
