"""The exceptions, which the native module raises too."""


class Error(Exception):
    """The base of all of isokern's exceptions."""


class ArgumentError(Error, ValueError):
    """A name, type or size in the call is wrong."""


class InputError(Error, ValueError):
    """A pipeline or an exported function refused its input."""

    def __init__(self, message: str, array: str | None = None) -> None:
        super().__init__(message)
        self.array = array
        """The array or setting at fault, if that is known."""


class UnavailableError(Error):
    """A backend, device or library is missing, or cannot give identical bits."""


class LimitError(Error, MemoryError):
    """Memory ran out, or a limit of the device was passed."""


class CheckError(Error):
    """An index, assertion or division failed in a kernel. The device still works."""


class DeviceError(Error):
    """A kernel could not be compiled, or a call into the vendor's library failed."""
