"""A site's database: people, their encrypted enrolments, and the record of attempts."""

from persv.store.database import StoreUnavailable
from persv.store.store import Enrolment, Prints, Recording, Store

__all__ = ["Enrolment", "Prints", "Recording", "Store", "StoreUnavailable"]
