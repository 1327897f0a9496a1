"""Who referees a campaign. On a server, managers do until someone is named."""

from data.records.campaign import Campaign
from data.store.ledger import Place
from rules import limits
from rules.language import tr
from rules.refusal import Refusal


def may_referee(campaign: Campaign, place: Place, manager: bool) -> bool:
    if campaign.referees and place.home >= 0:
        return place.user in campaign.referees
    if campaign.vacant and on_a_server(place):
        return manager and place.user in campaign.preparers
    return manager


def on_a_server(place: Place) -> bool:
    """In one person's own space, or at the terminal's one keyboard, no referee needs naming."""
    return place.home > 0


def founded_by(campaign: Campaign, place: Place, manager: bool) -> Campaign:
    """A new or imported campaign, with whoever brought it among its referees."""
    if place.user in campaign.referees:
        return campaign
    if not on_a_server(place) and may_referee(campaign, place, manager):
        return campaign
    return campaign.with_referees((place.user, *campaign.referees)[: limits.REFEREES])


def not_a_referee(campaign: Campaign, manager: bool) -> Refusal:
    if campaign.vacant and manager:
        return Refusal(
            tr(
                "Only a referee can do that, and this campaign has none; "
                "take it over, in public, with \v/campaign referee."
            )
        )
    return Refusal(tr("Only a referee can do that; \v/campaign show says who they are."))
