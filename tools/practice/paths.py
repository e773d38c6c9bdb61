"""Where the training scripts read and write."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LESSONS = ROOT / ".cache/practice/lessons.jsonl"
PHRASES = ROOT / ".cache/practice/phrases.json"
CHECKPOINT = ROOT / "public/practice"
