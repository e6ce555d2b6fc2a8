"""Key presses, from a SIP stack's reports that keys went down and came up."""

MIN_REPEAT_SECONDS = 0.12  # from one release of a key to the next; Asterisk, at its fastest, takes 0.125 s


class Presses:
    """A press is several RTP packets. One that is overtaken by the press's end looks like the same key again."""

    def __init__(self) -> None:
        self._keys = ""
        self._latest = ""
        self._in_doubt = False
        self._released_at = float("-inf")

    def down(self, key: str, now: float) -> None:
        if self._in_doubt:  # INFO reports no release if the next key comes first
            self._keys += self._latest
        self._in_doubt = key == self._latest and now - self._released_at < MIN_REPEAT_SECONDS
        if not self._in_doubt:
            self._keys += key
        self._latest = key

    def up(self, now: float) -> None:
        if self._in_doubt and now - self._released_at >= MIN_REPEAT_SECONDS:
            self._keys += self._latest
        self._in_doubt, self._released_at = False, now

    def take(self) -> str:
        keys, self._keys = self._keys, ""
        return keys
