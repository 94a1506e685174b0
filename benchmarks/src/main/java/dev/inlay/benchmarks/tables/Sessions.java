package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.List;

/** Sessions of a shop: lists of pages, each with a list of items, each with a map of options. */
final class Sessions implements Generator {
    private static final Type ITEM = Type.struct(
            required("sku", Type.int64()),
            optional("price", Type.decimal(12, 2)),
            optional("options", Type.map(Type.string(), Type.string())));
    private static final Type PAGE = Type.struct(
            required("path", Type.string()), optional("seconds", Type.float64()), optional("items", Type.list(ITEM)));
    static final Schema SCHEMA = Schema.of(required("id", Type.int64()), optional("pages", Type.list(PAGE)));

    private static final List<String> OPTIONS = List.of("colour", "size", "material");

    private final Dice dice = new Dice(13);
    private int option;

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(index).repeated(1 + (int) dice.exponential(3), pages -> pages.struct(this::page));
    }

    private void page(RowFiller page) {
        page.string("/shop/" + dice.name(2000));
        page.nullIf(dice.chance(0.2)).real(Math.rint(dice.exponential(300)) / 10);
        page.nullIf(dice.chance(0.3)).repeated(dice.below(5), items -> items.struct(this::item));
    }

    private void item(RowFiller item) {
        int sku = dice.skewed(50_000);
        item.integer(sku).nullIf(dice.chance(0.02)).integer(99 + sku * 7919L % 200 * 100);
        option = 0;
        item.nullIf(dice.chance(0.4))
                .repeated(
                        1 + dice.below(3),
                        entry -> entry.string(OPTIONS.get(option++)).string(dice.name(30)));
    }
}
