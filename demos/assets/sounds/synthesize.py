#!/usr/bin/env python3
"""Writes the demos' sounds and music beside this script. It needs `oggenc`, from vorbis-tools."""

import math
import random
import subprocess
import wave
from array import array
from pathlib import Path

RATE = 22050
FOLDER = Path(__file__).parent


def square(phase):
    return 1.0 if phase % 1 < 0.5 else -1.0


def triangle(phase):
    return 4 * abs((phase + 0.75) % 1 - 0.5) - 1


def sine(phase):
    return math.sin(math.tau * phase)


def reed(phase):
    """A square wave with its edges rounded off, which is kinder to the ear over minutes."""
    return sine(phase) + sine(3 * phase) / 4 + sine(5 * phase) / 9


def noise(phase):
    """Holds each random value for a cycle, so that it has a pitch of sorts."""
    return random.Random(int(phase)).uniform(-1, 1)


def hz(note):
    """'A4' is 440, and 'F#3' and 'Bb2' are notes too."""
    semitone = "C.D.EF.G.A.B".index(note[0]) + note.count("#") - note.count("b")
    return 440 * 2 ** (int(note[-1]) - 4 + (semitone - 9) / 12)


def sweep(shape, start_hz, end_hz, seconds, volume, decay=1.5):
    """One note that slides in pitch and dies away."""
    count = int(seconds * RATE)
    samples = []
    phase = 0.0
    for index in range(count):
        progress = index / count
        phase += start_hz * (end_hz / start_hz) ** progress / RATE
        attack = min(index / (0.003 * RATE), 1)
        samples.append(shape(phase) * volume * attack * (1 - progress) ** decay)
    return samples


def together(*parts):
    return [sum(part[index] for part in parts if index < len(part)) for index in range(max(map(len, parts)))]


def jingle(shape, notes, seconds, last_seconds, volume):
    *quick, last = map(hz, notes.split())
    samples = [sample for note in quick for sample in sweep(shape, note, note, seconds, volume, 0.3)]
    return samples + sweep(shape, last, last, last_seconds, volume)


def hum():
    """Whole cycles of each tone, so that it loops."""
    return [0.2 * triangle(105 * index / RATE) + 0.08 * sine(215 * index / RATE) for index in range(RATE // 5)]


EFFECTS = {
    "jump": sweep(square, 260, 620, 0.14, 0.14),
    "land": together(sweep(sine, 150, 55, 0.08, 0.35), sweep(noise, 1800, 600, 0.05, 0.08)),
    "coin": jingle(square, "A5 D6 A6", 0.04, 0.18, 0.11),
    "stomp": together(sweep(triangle, 480, 90, 0.16, 0.45), sweep(noise, 3000, 500, 0.08, 0.15)),
    "hurt": together(sweep(square, 330, 80, 0.28, 0.17), sweep(noise, 2500, 300, 0.2, 0.18)),
    "win": jingle(square, "G4 D5 B4 G5 D5 A5 B5", 0.08, 0.45, 0.13),
    "lose": jingle(triangle, "D4 Bb3 A3 F3 D3", 0.13, 0.45, 0.4),
    "shot": sweep(square, 1100, 240, 0.09, 0.08),
    "hit": sweep(noise, 5000, 900, 0.06, 0.17),
    "burst": together(sweep(noise, 2200, 150, 0.28, 0.28), sweep(sine, 130, 40, 0.2, 0.3)),
    "dash": sweep(noise, 900, 7000, 0.16, 0.15),
    "hum": hum(),
    "slash": sweep(noise, 7000, 1500, 0.09, 0.13),
    "bubble": together(sweep(sine, 220, 880, 0.22, 0.3), sweep(sine, 330, 1320, 0.16, 0.12)),
    "chime": jingle(triangle, "E5 B5 E6", 0.07, 0.3, 0.25),
    "croak": [sample * (index // 330 % 2) for index, sample in enumerate(sweep(reed, 130, 80, 0.2, 0.3, 0.6))],
}

DRUMS = {
    "k": sweep(sine, 140, 45, 0.12, 0.22),
    ".": [],
    "s": sweep(noise, 5000, 2500, 0.1, 0.07),
    "h": sweep(noise, 9000, 9000, 0.025, 0.03),
}


def song(beats_a_minute, melody, roots, bass_line, drums):
    """Each word is half a beat: '-' holds a note and '.' rests. `bass_line` multiplies each bar's root."""
    step = 30 / beats_a_minute
    words = melody.split()
    assert len(words) == 8 * len(roots.split())
    samples = [0.0] * round(len(words) * step * RATE)

    def add(at_step, note):
        # What rings past the end comes back at the start, so that the loop has no seam.
        for index, sample in enumerate(note, round(at_step * step * RATE)):
            samples[index % len(samples)] += sample

    for at, word in enumerate(words):
        if word not in "-.":
            steps = next(length for length in range(1, 9) if words[(at + length) % len(words)] != "-")
            note = sweep(reed, hz(word), hz(word), steps * step * 1.1, 0.09, 0.7)
            add(at, note)
            add(at + 1.5, [0.25 * sample for sample in note])
        if ratio := bass_line[at % 8]:
            bass = hz(roots.split()[at // 8]) * ratio
            add(at, sweep(triangle, bass, bass, step * 1.2, 0.15, 0.6))
        add(at, DRUMS[drums[at % 8]])
    return samples


MUSIC = {
    "meadow": song(
        126,
        """B4 - D5 G5 - D5 E5 D5    B4 - G4 - A4 B4 . .    C5 - E5 G5 - E5 A5 G5    F#5 - D5 - A4 - . .
           B4 - D5 G5 - A5 B5 G5    E5 - G5 - B4 - D5 E5   C5 E5 A4 - F#5 - E5 F#5  G5 - - - . . D5 .
           E5 - - C5 G4 - C5 E5     D5 - - B4 G4 - B4 D5   C5 - A4 - E5 - C5 A4     D5 - F#5 - A5 - . A4""",
        "G2 E2 C3 D3 G2 E2 D3 G2 C3 G2 A2 D3",
        [1, 0, 1.5, 0, 2, 0, 1.5, 1],
        "khshkhsh",
    ),
    "siege": song(
        147,
        """D4 . D4 F4 - A4 - G4    F4 - E4 D4 - - . .     Bb3 . D4 F4 - Bb4 - A4   G4 - E4 C4 - E4 G4 A4
           D5 - A4 - F5 - E5 D5    C5 - A4 - F4 - A4 C5   Bb4 - G4 D5 - Bb4 G4 -   A4 - C#5 - E5 - A4 .""",
        "D2 D2 Bb2 C3 D2 F2 G2 A2",
        [1, 2, 1, 2, 1, 2, 1, 1.5],
        "khskkhsh",
    ),
    "dusk": song(
        92,
        """E5 - - B4 E5 F#5 G5 -    F#5 - D5 - A4 - - .     E5 - - C5 G4 - C5 D5    B4 - - - . . G4 A4
           C5 - E5 - A5 - G5 E5     G5 - - E5 B4 - E5 G5    F#5 - A5 - F#5 E5 D5 -  D#5 - - - B4 - - .""",
        "E2 D2 C2 G2 A2 E2 D2 B2",
        [1, 0, 1.5, 2, 0, 3, 2, 1.5],
        "k..h..h.",
    ),
    "hollow": song(
        76,
        """A4 - . E5 . . C5 B4      A4 - - . . F4 A4 C5     D5 - . A4 . . F5 E5     B4 - - . G#4 - . .
           A4 - . E5 . . A5 G5      F5 - - . C5 - A4 .      D5 - F5 . E5 - D5 C5    B4 - - . E4 - . .""",
        "A2 F2 D2 E2 A2 F2 D2 E2",
        [1, 0, 0, 1.5, 0, 0, 2, 0],
        "k.......",
    ),
}

for name, samples in EFFECTS.items():
    with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
        file.setparams((1, 1, RATE, 0, "NONE", ""))
        file.writeframes(bytes(round(128 + 127 * sample) for sample in samples))

for name, samples in MUSIC.items():
    pcm = array("h", (round(32767 * sample) for sample in samples)).tobytes()
    flags = f"--quiet --raw --raw-chan=1 --raw-rate={RATE} --quality=-1 --serial=1".split()
    subprocess.run(["oggenc", *flags, "--output", FOLDER / f"{name}.ogg", "-"], input=pcm, check=True)
