"""spec/filtering.md, written out slowly and with no code of lumat's. Run it to print mips.tsv."""
import random
from collections import Counter

import numpy as np

F = np.float32


def mean(total, count):
    return (total + count // 2) // count


def light(byte):
    v = byte / 255
    return round(4095 * (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4))


def colour(amount):
    v = amount / 4095
    return round(255 * (12.92 * v if v <= 0.0031308 else 1.055 * v ** (1 / 2.4) - 0.055))


def albedo(rows):
    texels = sum(rows, [])
    alphas = [t[3] for t in texels]
    weights = alphas if any(alphas) else [1] * len(texels)
    return [*(colour(mean(sum(w * light(t[c]) for w, t in zip(weights, texels)), sum(weights)))
              for c in range(3)), mean(sum(alphas), len(texels))]


def vector(texel):
    x, y = F(2 * texel[0] - 255), F(2 * texel[1] - 255)
    q = x * x + y * y
    if q > 65025:
        m = F(255) / np.sqrt(q)
        return np.array([x * m, y * m, 0], F)
    return np.array([x, y, np.sqrt(F(65025) - q)], F)


def normal(rows):
    x, y, z = sum(sum(map(vector, column)) for column in zip(*rows))
    length = np.sqrt((x * x + y * y) + z * z)
    m = F(127.5) / length if length > 1 / 4096 else F(0)
    texels = sum(rows, [])
    return [int(x * m + F(128.001)), int(y * m + F(128.001)),
            *(mean(sum(t[c] for t in texels), len(texels)) for c in (2, 3))]


def specular(rows):
    result = []
    for c, class_of in enumerate([lambda v: 0, lambda v: max(v, 229), lambda v: v > 64,
                                  lambda v: v == 255]):
        values = [t[c] for t in sum(rows, [])]
        (winner, count), = Counter(map(class_of, values)).most_common(1)
        result.append(mean(sum(v for v in values if class_of(v) == winner), count))
    return result


def next_level(average, image):
    def spans(side):
        half = max(1, side // 2)
        return [slice(i * side // half, (i + 1) * side // half) for i in range(half)]

    blocks = [[row[across] for row in image[down]]
              for down in spans(len(image)) for across in spans(len(image[0]))]
    return [b[0][0] if len(b) * len(b[0]) == 1 else average(b) for b in blocks]


def table():
    chance = random.Random(11)
    edges = [0, 1, 64, 65, 127, 128, 229, 230, 231, 254, 255]
    kinds = [lambda: [chance.randrange(256) for _ in range(4)],
             lambda: [chance.choice(edges) for _ in range(4)],
             lambda: [*(chance.randrange(70, 190) for _ in range(3)), chance.choice([0, 255])],
             lambda: [*(chance.randrange(20) for _ in range(3)), 0],
             lambda: chance.choice([[255, 255, 9, 255], [0, 0, 200, 255]])]
    lines = ["plane\twidth\theight\ttexels\tnext\n"]
    for average in (albedo, normal, specular):
        for width, height in [(2, 2), (2, 2), (1, 1), (1, 4), (6, 1), (3, 3), (5, 4), (20, 2)]:
            for kind in kinds:
                image = [[kind() for _ in range(width)] for _ in range(height)]
                texts = [bytes(sum(texels, [])).hex()
                         for texels in (sum(image, []), next_level(average, image))]
                lines.append(f"{average.__name__}\t{width}\t{height}\t{texts[0]}\t{texts[1]}\n")
    return "".join(lines)


if __name__ == "__main__":
    print(table(), end="")
