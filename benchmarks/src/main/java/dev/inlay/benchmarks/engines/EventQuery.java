package dev.inlay.benchmarks.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Schema;
import java.time.LocalDate;

/** The count and the summed score of the events of one category between two days, both included. */
public record EventQuery(String category, LocalDate first, LocalDate last) {
    public Query toQuery() {
        Schema events = Table.EVENTS.schema();
        return Query.of(events, "score")
                .where(
                        new Condition.Between(events.field("event_date"), first.toEpochDay(), last.toEpochDay()),
                        new Condition.Equal(events.field("category"), category));
    }

    byte[] categoryBytes() {
        return category.getBytes(UTF_8);
    }
}
