"""A door of a site, whose later faults reach the site's audit trail."""

import logging

from persv.access.records import Entry, Topic
from persv.doors import Door, connect_door
from persv.errors import PersvError
from persv.settings.doors import DoorSettings
from persv.site import Site

log = logging.getLogger(__name__)


def open_door(site: Site, settings: DoorSettings) -> Door:
    def record_fault(cause: str) -> None:
        log.error("%s", cause)
        try:
            site.store.audit.append(Entry(Topic.DOOR_FAILED, door=settings.name, detail=cause))
        except PersvError as error:
            log.error("that could not be recorded: %s", error)

    return connect_door(settings, record_fault)
