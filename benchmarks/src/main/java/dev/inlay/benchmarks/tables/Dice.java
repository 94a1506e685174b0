package dev.inlay.benchmarks.tables;

import java.util.SplittableRandom;

/** Seeded draws that are skewed as real data is, and the same on every JDK. */
final class Dice {
    private static final String[] SYLLABLES =
            ("a an ar be ca co de di el en er fo ga ha in is ka la le li ma me mo na ne"
                            + " no o on or pa pe ra re ri ro sa se si st ta te th ti to tr u un ve wa y ze é")
                    .split(" ", -1);

    private static final String[] WORDS = vocabulary(30_000);

    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Rarer words are longer. */
    private static String[] vocabulary(int size) {
        Dice dice = new Dice(0);
        String[] words = new String[size];
        for (int rank = 0; rank < size; rank++) {
            StringBuilder word = new StringBuilder();
            for (int left = rank < 30 ? 1 : rank < 1000 ? 2 + dice.below(2) : 3 + dice.below(3); left > 0; left--) {
                word.append(SYLLABLES[dice.below(SYLLABLES.length)]);
            }
            words[rank] = word.toString();
        }
        return words;
    }

    long bits() {
        return random.nextLong();
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    double exponential(double mean) {
        return -mean * StrictMath.log(1 - random.nextDouble());
    }

    /** Close to a normal distribution around 0, with a deviation of 1. */
    double bell() {
        return (random.nextDouble() + random.nextDouble() + random.nextDouble() - 1.5) * 2;
    }

    /** A rank below {@code bound}, by Zipf's law. */
    int skewed(int bound) {
        return (int) StrictMath.pow(bound + 1, random.nextDouble()) - 1;
    }

    /** One of about {@code distinct} names, by Zipf's law. */
    String name(int distinct) {
        return WORDS[1000 + skewed(distinct)];
    }

    /** A word of running text. */
    String word() {
        return WORDS[skewed(WORDS.length)];
    }
}
