"""Libraries that read sounds, scans, signals or stored arrays from files."""

from leaklint.library.api import Does, Framework, rows

AUDIO = Framework(
    "librosa soundfile torchaudio", rows(Does.READ_ITEM, "load read", "file|filepath|uri as path")
)
SCANS = Framework(
    "nibabel pydicom", rows(Does.READ_ITEM, "dcmread load read_file", "filename|fp as path")
)
ARCHIVES = Framework("h5py", rows(Does.READ_ARRAY, "File", "name as path"))
SIGNALS = Framework("wfdb", rows(Does.READ_ITEM, "rdann rdrecord rdsamp", "record_name as path"))
