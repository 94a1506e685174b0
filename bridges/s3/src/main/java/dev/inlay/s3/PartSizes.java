package dev.inlay.s3;

import java.util.Locale;

/**
 * How an object is cut into parts. A store takes 10,000 of them, the object's size is not known in advance, and some
 * stores refuse to join parts that differ in size.
 */
enum PartSizes {
    /** Doubling after every thousand parts. */
    AMAZON,
    /** Cloudflare R2 needs equal parts, so they are large from the start. */
    EQUAL,
    /** Equal for as long as still leaves room for the largest object, in case the store needs that. */
    OTHER;

    static final int SMALLEST = 8 << 20;
    static final int MAX_PARTS = 10_000;

    /** Up to 1 GiB. */
    private static final int DOUBLINGS = 7;

    /** From the {@code Server} header of an answer. */
    static PartSizes of(String server) {
        return switch (server.toLowerCase(Locale.ROOT)) {
            case "amazons3" -> AMAZON;
            case "cloudflare" -> EQUAL;
            default -> OTHER;
        };
    }

    int after(int parts) {
        int doublings = switch (this) {
            case AMAZON -> parts / 1000;
            case EQUAL -> 3;
            case OTHER -> parts < 5500 ? 0 : 1 + (parts - 5500) / 50;
        };
        return SMALLEST << Math.min(doublings, DOUBLINGS);
    }
}
