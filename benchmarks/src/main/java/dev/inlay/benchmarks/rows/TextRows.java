package dev.inlay.benchmarks.rows;

import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A batch as a program that writes rows would hold it: numbers in arrays, and text as strings.
 *
 * @param strings for each column of text its values, and for any other none
 */
public record TextRows(int count, List<ColumnVector> columns, List<List<String>> strings) {
    public static TextRows of(Batch batch) {
        List<List<String>> strings = new ArrayList<>();
        for (ColumnVector column : batch.columns()) {
            strings.add(
                    column instanceof BinaryVector text
                            ? IntStream.range(0, text.size())
                                    .mapToObj(text::string)
                                    .toList()
                            : List.of());
        }
        return new TextRows(batch.rowCount(), batch.columns(), strings);
    }
}
