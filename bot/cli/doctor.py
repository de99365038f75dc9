"""doctor."""

import typer

from bot.cli.terminal import printable

commands = typer.Typer()


@commands.command()
def doctor() -> None:
    """Check the settings, stores, models and credentials. It sends nobody a message."""
    from bot.doctor.checkup import checkup

    problems = 0
    for subject, found in checkup():
        problems += not found.ok
        print(printable(f"{'ok' if found.ok else 'FAILED':<7}{subject}: {found.text}"), flush=True)
    print(f"\nProblems: {problems}." if problems else "\nNo problems found.")
    raise typer.Exit(1 if problems else 0)
