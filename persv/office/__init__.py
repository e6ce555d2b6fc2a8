"""Everything that an operator can change. The console and the commands are two faces of it.

Each change is checked, and is committed together with an audit record that says who made it.
"""

from persv.office.alarms import AlarmDesk
from persv.office.credentials import CredentialDesk
from persv.office.desk import shell_operator
from persv.office.directory import Directory
from persv.office.doors import DoorDesk
from persv.office.exports import ExportDesk
from persv.office.operators import OperatorDesk, sign_in
from persv.office.people import PeopleDesk
from persv.office.roster import RosterDesk
from persv.office.rules import RuleDesk
from persv.site import Site

__all__ = ["Office", "shell_operator", "sign_in"]


class Office:
    def __init__(self, site: Site, operator: str) -> None:
        self.site = site
        self.operator = operator
        self.people = PeopleDesk(site, operator)
        self.credentials = CredentialDesk(site, operator)
        self.rules = RuleDesk(site, operator)
        self.doors = DoorDesk(site, operator)
        self.alarms = AlarmDesk(site, operator)
        self.operators = OperatorDesk(site, operator)
        self.directory = Directory(site)
        self.roster = RosterDesk(site, operator)
        self.exports = ExportDesk(site, operator)
