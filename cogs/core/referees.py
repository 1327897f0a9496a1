"""Who referees a campaign."""

from data.records.campaign import Campaign
from data.store.ledger import Place


def may_referee(campaign: Campaign, place: Place, manager: bool) -> bool:
    if campaign.referees and place.home >= 0:
        return place.user in campaign.referees
    return manager
