package dev.inlay.test.interop;

import java.util.List;
import java.util.Random;

/** Random choices that the generators share. */
final class Choices {
    private Choices() {}

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** From 1 to {@code max}, every order of magnitude being about as likely. */
    static int size(Random random, int max) {
        return Math.max(1, Math.min(max, (int) Math.pow(max + 1.0, random.nextDouble())));
    }
}
