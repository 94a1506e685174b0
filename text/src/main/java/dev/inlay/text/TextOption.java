package dev.inlay.text;

/** The options that notes and messages name, each with its method of {@link TextOptions}. */
enum TextOption {
    SCHEMA("withSchema"),
    TYPE("withType"),
    ENCODING("withEncoding"),
    DELIMITER("withDelimiter"),
    QUOTE("withQuote"),
    QUOTING("withQuoting"),
    SKIP("withSkippedLines"),
    HEADER("withHeader"),
    RAGGED_ROWS("withRaggedRows"),
    EMPTY_ROWS("withEmptyRows"),
    NULL_WORD("withNull"),
    TRIMMING("withTrimming"),
    DECIMAL_MARK("withDecimalMark"),
    DATE_ORDER("withDateOrder"),
    DATE_FORMAT("withDateFormat"),
    ROUNDING("withRounding");

    final String method;

    TextOption(String method) {
        this.method = method;
    }
}
