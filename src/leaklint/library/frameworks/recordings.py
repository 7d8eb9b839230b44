"""Libraries that read one sound, scan or signal from a file."""

from leaklint.library.api import Does, Framework, rows

AUDIO = Framework(
    "librosa soundfile torchaudio", rows(Does.READ_ITEM, "load read", "file|filepath|uri as path")
)
SCANS = Framework(
    "nibabel pydicom", rows(Does.READ_ITEM, "dcmread load read_file", "filename|fp as path")
)
SIGNALS = Framework("wfdb", rows(Does.READ_ITEM, "rdann rdrecord rdsamp", "record_name as path"))
