"""people: roles and personal tokens."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import from_arguments, printable
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from bot.people import People, Person
    from graph.site import Site

commands = typer.Typer()
people_commands = typer.Typer(help="Give people roles and tokens.", no_args_is_help=True)
commands.add_typer(people_commands, name="people")


class RoleName(StrEnum):
    COLLEAGUE = "colleague"
    TECHNICIAN = "technician"
    SUPERVISOR = "supervisor"
    ADMINISTRATOR = "administrator"


Id = Annotated[str, typer.Argument(help='What the bot answers to "my id". For the page alone, any name.')]


@people_commands.command("list")
def list_people() -> None:
    """List everyone who has a role."""
    with _opened() as (_, people):
        holders = people.token_holders()
        lines = [_line(person) + ", has a token" * (person.id in holders) for person in people.all()]
        print(*lines or ["Nobody has a role yet. Give one with: faultbot people add ID --role technician"], sep="\n")
        print(_everyone_else(people))


@people_commands.command()
def add(
    id: Id,
    role: Annotated[RoleName | None, typer.Option(case_sensitive=False, help="At first, technician.")] = None,
    workshop: Annotated[list[str] | None, typer.Option(help="Limit them to this one. Can be repeated.")] = None,
    all_workshops: Annotated[bool, typer.Option("--all-workshops", help="Lift their limit.")] = False,
    name: Annotated[str | None, typer.Option(help="For signing the repairs that they record.")] = None,
) -> None:
    """Give a person a role, or change it. What you leave out stays as it was."""
    from actions.asker import Role
    from bot.people import Person

    if workshop and all_workshops:
        raise UserError("Give --workshop or --all-workshops, not both.")
    with _opened() as (site, people):
        id, had_limits = _full_id(id), people.has_limits()
        old = next((person for person in people.all() if person.id == id), Person(id, Role.TECHNICIAN))
        kept = None if all_workshops else old.workshops
        workshops = _as_in_the_log(workshop, site.advisor().directory.workshops) if workshop else kept
        person = Person(id, Role[role.name] if role else old.role, workshops, from_arguments([name or old.name]))
        people.set(person)
        print(_line(person))
        if people.has_limits() != had_limits:
            print(_everyone_else(people))


@people_commands.command()
def remove(id: Id) -> None:
    """Take away a person's role and token."""
    with _opened() as (_, people):
        id = _known(id, people)
        people.remove(id)
        print(printable(f"Removed {id}. {_everyone_else(people)}"))


@people_commands.command()
def token(id: Id) -> None:
    """Print a new token for the page and REST. The person's last one stops working."""
    with _opened() as (_, people):
        print(people.new_token(_known(id, people)))
    print("Pass it on now: it cannot be shown again.", file=sys.stderr)


@contextmanager
def _opened() -> Iterator[tuple[Site, People]]:
    from bot.opening import open_site
    from bot.people import People
    from bot.settings import Settings

    with open_site(Settings()) as site:
        yield site, People(site.store.ledger)


def _full_id(typed: str) -> str:
    from bot.people import full_id

    return full_id(from_arguments([typed]))


def _known(typed: str, people: People) -> str:
    id = _full_id(typed)
    if all(person.id != id for person in people.all()):
        raise UserError(f"{id} has no role. See 'faultbot people list' and 'faultbot people add'.")
    return id


def _as_in_the_log(typed: Sequence[str], known: Sequence[str]) -> frozenset[str]:
    """A misspelt workshop would leave the person with nothing, and no hint of why."""
    from nlu_models.normalise import fold

    found: set[str] = set()
    for name in (from_arguments([name]).strip() for name in typed):
        same = {workshop for workshop in known if fold(workshop) == fold(name)}
        if not same:
            listed = f"It has: {', '.join(known)}" if known else "Import a log with a workshop column first."
            raise UserError(f"The log has no workshop {name!r}. {listed}")
        found |= same
    return frozenset(found)


def _line(person: Person) -> str:
    where = "all workshops" if person.workshops is None else " + ".join(sorted(person.workshops))
    name = f" ({person.name})" if person.name else ""
    return printable(f"{person.id}{name}: {person.role.name.lower()}, {where}")


def _everyone_else(people: People) -> str:
    if people.has_limits():
        return "Workshop limits are set, so people with no role get no answers."
    return "Colleagues with no role can ask for diagnoses."
