"""The particle swarm, with the same stream of random numbers as the kernel."""

MASK = 2**64 - 1


def uniforms(seed):
    """xoshiro256++, seeded by SplitMix64 (Blackman and Vigna)."""
    state = []
    for _ in range(4):
        z = seed = (seed + 0x9E3779B97F4A7C15) & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        state.append(z ^ z >> 31)

    def rotate(bits, by):
        return (bits << by | bits >> 64 - by) & MASK

    a, b, c, d = state
    while True:
        yield ((rotate((a + d) & MASK, 23) + a & MASK) >> 11) / 2**53
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, (a ^ c ^ b << 17) & MASK, rotate(b ^ d, 45)


def maximize(fitness, bounds, particles, iterations, patience, seed, c1=2, c2=2):
    """The best point, and the best fitness at the start and after each iteration."""
    random = uniforms(seed)
    x = [[low + (high - low) * next(random) for low, high in bounds] for _ in range(particles)]
    v = [[0.0] * len(bounds) for _ in x]
    own = [list(point) for point in x]
    best = max(own, key=fitness)
    history, stale = [fitness(best)], 0
    for t in range(iterations):
        omega = 0.9 - (0.9 - 0.4) * t / iterations
        for p in range(particles):
            for f, (low, high) in enumerate(bounds):
                speed = (
                    omega * v[p][f]
                    + c1 * next(random) * (own[p][f] - x[p][f])
                    + c2 * next(random) * (best[f] - x[p][f])
                )
                v[p][f] = max(-(high - low) / 2, min(speed, (high - low) / 2))
                x[p][f] += v[p][f]
                if not low <= x[p][f] <= high:
                    x[p][f], v[p][f] = max(low, min(x[p][f], high)), 0.0
        own = [max(old, list(new), key=fitness) for old, new in zip(own, x, strict=True)]
        best = max(best, *own, key=fitness)
        stale = 0 if fitness(best) > history[-1] else stale + 1
        history.append(fitness(best))
        if stale == patience:
            break
    return best, history
