"""Rewords assets and warnings from the cases that the asker may see.

After a move, an asset's site-wide name and model, and the cases of a returning fault, may be its old workshop's.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from actions.warnings.items import Notice, Repeat
from graph.directory import Asset

if TYPE_CHECKING:
    from bot.desks import SiteDesk


def restrict_asset(asset: Asset, desk: SiteDesk) -> Asset:
    if desk.asker.workshops is None:
        return asset
    return next(iter(desk.knowledge.directory().with_ids([asset.id])), Asset(asset.id, "", "", ""))


def restrict_notice(notice: Notice, desk: SiteDesk) -> Notice | None:
    """Return None for a returning fault that has too few visible cases to be one."""
    if desk.asker.workshops is None:
        return notice
    about = notice.about
    if isinstance(about, Repeat):
        cases = desk.knowledge.cases(about.cases)
        if len(cases) < min(len(about.cases), desk.desks.settings.warnings.repeats):
            return None
        latest = cases[0].case
        links = desk.desks.site.store.links([cases[0].number])
        cause = next((link.text for link in links if link.kind == "cause"), "")
        cause = cause or latest.symptom or latest.repair or latest.narrative
        about = replace(about, cause=cause, cases=tuple(stored.number for stored in cases))
    return replace(notice, asset=restrict_asset(notice.asset, desk), about=about)
