"""A site's database: people, their encrypted voices, the rules, and the audit trail."""

from persv.store.audit_filter import AuditFilter
from persv.store.backends import StoreUnavailable
from persv.store.enrolments import Enrolment, Prints, Recording
from persv.store.heard import Heard
from persv.store.store import Store

__all__ = ["AuditFilter", "Enrolment", "Heard", "Prints", "Recording", "Store", "StoreUnavailable"]
