package dev.inlay.http;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;

/** The {@code ETag} and {@code Last-Modified} of an answer, by which versions of a file differ. A missing one is empty. */
record Validators(String eTag, String lastModified) {
    /** A time counts in seconds, and two clocks may differ, so a file that is younger can change and keep its time. */
    private static final Duration SETTLED = Duration.ofSeconds(60);

    static Validators of(HttpHeaders headers) {
        return new Validators(
                headers.firstValue("ETag").orElse(""),
                headers.firstValue("Last-Modified").orElse(""));
    }

    /** A weak ETag may stay the same while the bytes change. */
    private boolean hasStrongETag() {
        return !eTag.isEmpty() && !eTag.regionMatches(true, 0, "W/", 0, 2);
    }

    /** Whether any change to the bytes after an answer with this {@code Date} will show. */
    boolean revealChangesAfter(String date) {
        try {
            return hasStrongETag() || !parse(lastModified).plus(SETTLED).isAfter(parse(date));
        } catch (DateTimeParseException unknown) {
            return false;
        }
    }

    private static Instant parse(String time) {
        return DateTimeFormatter.RFC_1123_DATE_TIME.parse(time, Instant::from);
    }

    /** The headers that ask for a range of this version and no other. */
    Map<String, String> request(String range) {
        return hasStrongETag()
                ? Map.of("Range", range, "If-Match", eTag)
                : Map.of("Range", range, "If-Unmodified-Since", lastModified);
    }

    /** Copies of one version on several servers share a strong ETag, but need not share their time. */
    boolean match(Validators later) {
        return hasStrongETag() ? eTag.equals(later.eTag) : equals(later);
    }
}
