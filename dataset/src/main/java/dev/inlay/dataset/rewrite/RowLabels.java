package dev.inlay.dataset.rewrite;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The labels of a pandas range, as a column for rows that are about to be split or moved. pandas applies a range by
 * position, so it would mislabel the rows of such files or be ignored.
 */
public final class RowLabels {
    private final FooterSummary rows;
    private final Map<String, Object> pandas;
    private final FooterMerge merge;

    private RowLabels(FooterSummary rows, Map<String, Object> pandas) {
        this.pandas = pandas;
        this.rows = rows;
        this.merge = FooterMerge.of(List.of(rows), rows.schema(), false);
    }

    /** Returns null unless the metadata has a range that says more than the 0, 1, 2… of any table. */
    public static @Nullable RowLabels of(Schema schema, Map<String, @Nullable String> metadata) {
        String text = metadata.get(PandasMetadata.KEY);
        if (text == null) {
            return null;
        }
        Map<String, Object> pandas = JsonTree.object(JsonTree.parse(text));
        long count = PandasIndex.rangeLength(JsonTree.array(pandas.get("index_columns")));
        RowLabels labels =
                count > 0 ? new RowLabels(new FooterSummary("the new rows", schema, metadata, count), pandas) : null;
        return labels != null && labels.merge.changesRows() ? labels : null;
    }

    /** How many rows the range is for. */
    public long count() {
        return rows.rowCount();
    }

    /** The schema with the column of labels at its end. */
    public Schema schema() {
        return merge.schema();
    }

    /** The metadata that gives pandas that column as the index. */
    public Map<String, @Nullable String> keyValues() {
        return merge.keyValues(schema());
    }

    /** The metadata as it was given but without the range, for rows that are not those that it labels. */
    public Map<String, @Nullable String> withoutRange() {
        Map<String, @Nullable String> metadata = new LinkedHashMap<>(rows.keyValues());
        metadata.put(PandasMetadata.KEY, JsonTree.text(JsonTree.with(pandas, "index_columns", List.of())));
        return metadata;
    }

    /** Adds the labels to a batch that has {@code firstRow} rows before it. */
    public Batch addTo(Batch batch, long firstRow) {
        return merge.convert(batch, rows, firstRow);
    }

    /** Throws an {@link InvalidValueException} unless this is the {@link #count()}. */
    public void checkCount(long rowCount) {
        if (rowCount != count()) {
            throw new InvalidValueException("The pandas metadata has a range of " + count() + " labels, but there are "
                    + rowCount + " rows; write all the rows that it describes, or leave the metadata 'pandas' out");
        }
    }
}
