package dev.inlay.text;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** A pattern for dates or timestamps, as the user wrote it and compiled. */
record DatePattern(String text, DateTimeFormatter formatter) {
    static DatePattern of(String text) {
        // It is strict, or 31 April would become the 30th. A strict 'yyyy' needs an era.
        DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(text)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
        return new DatePattern(text, formatter);
    }
}
