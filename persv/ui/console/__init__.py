"""The operator's console. It holds no logic of its own: all that it changes goes through `persv.office`."""

from persv.ui.console.app import AdminConsole

__all__ = ["AdminConsole"]
