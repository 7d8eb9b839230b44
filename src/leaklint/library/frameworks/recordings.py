"""Libraries that read one sound, scan or signal from a file."""

from leaklint.library.api import Does, Framework, rows

AUDIO = Framework("librosa soundfile torchaudio", rows(Does.READ_ITEM, "load read", "file as path"))
SCANS = Framework("nibabel pydicom", rows(Does.READ_ITEM, "dcmread load read_file", "fp as path"))
SIGNALS = Framework("wfdb", rows(Does.READ_ITEM, "rdrecord rdsamp", "record_name as path"))
