package dev.inlay;

/** The text of a filter or a column name cannot be parsed. */
public final class FilterSyntaxException extends ParquetException {
    private final int position;

    public FilterSyntaxException(String message, int position) {
        super(message, null);
        this.position = position;
    }

    /** The index in the text of the character at fault. */
    public int position() {
        return position;
    }

    @Override
    public FilterSyntaxException at(String place) {
        return new FilterSyntaxException(place + ": " + getMessage(), position);
    }
}
