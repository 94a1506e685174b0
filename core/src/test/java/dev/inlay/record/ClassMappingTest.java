package dev.inlay.record;

import static dev.inlay.record.Mapping.batchOf;
import static dev.inlay.record.Mapping.read;
import static dev.inlay.record.Mapping.roundTrip;
import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Beans, and classes whose constructors take their fields. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod", "FieldCanBeFinal", "HidingField"}) // The mapping uses them.
class ClassMappingTest {
    abstract static class Entity<K> {
        private K id;

        @FieldId(1)
        public K getId() {
            return id;
        }

        public void setId(K id) {
            this.id = id;
        }
    }

    static class Account extends Entity<Long> {
        @Name("holder")
        private String name = "unnamed";

        private boolean isOpen;
        private BigDecimal balance;
        private String note;
        private List<Point> places;
        private transient int cache;
        private short mRank;
        public byte level;

        @Ignored
        private Thread owner;

        public String getName() {
            return name;
        }

        public Account setName(String name) {
            this.name = name;
            return this;
        }

        public boolean isOpen() {
            return isOpen;
        }

        public void setOpen(boolean open) {
            isOpen = open;
        }

        public BigDecimal getBalance() {
            return balance;
        }

        public void setBalance(@Decimal(precision = 9, scale = 2) BigDecimal balance) {
            this.balance = balance;
        }

        public Optional<String> getNote() {
            return Optional.ofNullable(note);
        }

        public void setNote(String note) {
            this.note = note;
        }

        public List<@Required Point> getPlaces() {
            return places;
        }

        public short getRank() {
            return mRank;
        }

        public void setRank(short rank) {
            mRank = rank;
        }

        public String getGreeting() {
            return "Dear " + name;
        }
    }

    /** Its parameters are in the opposite order of its fields, and have no names in the class file. */
    static final class Point {
        private final int x;
        private final int y;

        Point(int y, int x) {
            this.x = x;
            this.y = y;
        }

        int x() {
            return x;
        }

        int y() {
            return y;
        }
    }

    private static List<String> columns(Class<?> type) {
        return RecordType.of(type).schema().fields().stream().map(Field::name).toList();
    }

    private static <T> void assertSurvives(Class<T> type, T object) {
        assertThat(roundTrip(type, List.of(object))).usingRecursiveComparison().isEqualTo(List.of(object));
    }

    @Test
    void aBeanHasItsInheritedFieldsFirstAndTakesAnnotationsFromAnyMember() {
        Type point = Type.struct(required("x", Type.int32()), required("y", Type.int32()));
        assertThat(RecordType.of(Account.class).schema())
                .isEqualTo(Schema.of(
                        optional("id", Type.int64()).withId(1),
                        optional("holder", Type.string()),
                        required("isOpen", Type.bool()),
                        optional("balance", Type.decimal(9, 2)),
                        optional("note", Type.string()),
                        optional("places", Type.listOfRequired(point)),
                        required("level", Type.integer(8, true)),
                        required("rank", Type.integer(16, true))));
    }

    @Property(seed = "15", tries = 20)
    void beansSurviveInsideRecordsAndAroundOtherClasses(@ForAll long seed) {
        record Holder(Account first, Map<String, Account> others) {}
        Random random = new Random(seed);
        List<Holder> holders = Stream.generate(
                        () -> new Holder(random.nextInt(4) == 0 ? null : account(random), Map.of("a", account(random))))
                .limit(30)
                .toList();

        assertThat(roundTrip(Holder.class, holders)).usingRecursiveComparison().isEqualTo(holders);
    }

    private static Account account(Random random) {
        Account account = new Account().setName(random.nextBoolean() ? null : "n" + random.nextInt());
        account.setId(random.nextBoolean() ? null : random.nextLong());
        account.setOpen(random.nextBoolean());
        account.setBalance(BigDecimal.valueOf(random.nextInt(100_000), 2));
        account.setNote(random.nextBoolean() ? null : "note");
        account.setRank((short) random.nextInt());
        account.level = (byte) random.nextInt();
        account.places = Stream.generate(() -> new Point(random.nextInt(), random.nextInt()))
                .limit(random.nextInt(3))
                .toList();
        return account;
    }

    @Test
    void aBeansCollectionsCanBeChanged() {
        Account account = new Account();
        account.places = List.of();
        List<Account> read = roundTrip(Account.class, List.of(account, account));
        read.get(0).getPlaces().add(new Point(1, 2));

        assertThat(read.get(0).getPlaces()).hasSize(1);
        assertThat(read.get(1).getPlaces()).isEmpty();
    }

    @Test
    void aClassReadsOnlyTheColumnsThatItNames() {
        Schema wide = Schema.of(required("y", Type.int32()), required("z", Type.int32()), required("X", Type.int32()));

        assertThat(RecordType.of(Point.class).bind(wide, key -> List.of()).columns())
                .extracting(ColumnPath::toString)
                .containsExactly("\"X\"", "\"y\"");
    }

    static class Person {
        final String first;
        final String last;

        Person(String last, String first) {
            this.first = Objects.requireNonNull(first, "first");
            this.last = last;
        }
    }

    static final class Employee extends Person {
        final long salary;
        final double share;
        final List<String> roles;
        final List<String> teams;
        final int[] codes;
        String office;

        Employee(
                List<String> teams,
                double share,
                String first,
                long salary,
                String last,
                List<String> roles,
                int... codes) {
            super(last, first);
            if (salary < 0) {
                throw new IllegalArgumentException("negative");
            }
            this.salary = salary;
            this.share = share;
            this.roles = List.copyOf(roles);
            this.teams = new ArrayList<>(teams);
            this.codes = codes.clone();
        }
    }

    @Test
    void parametersAreFollowedToTheirFieldsThroughCopiesChecksAndSuperclasses() {
        Employee employee = new Employee(List.of("t"), 0.5, "Ada", 7, "Lovelace", List.of("r"), 1, 2);
        employee.office = "A1";

        assertSurvives(Employee.class, employee);
        assertThat(Values.row(batchOf(Employee.class, List.of(employee)), 0))
                .containsAllEntriesOf(Map.of("first", "Ada", "last", "Lovelace", "teams", List.of("t")));
    }

    static final class Annotated {
        final String a;
        final String b;

        Annotated(@Name("b") @Required String b, @Name("a") String a) {
            this.a = a.strip();
            this.b = b.strip();
        }
    }

    @Test
    void annotationsNameTheParametersThatTheCodeChanges() {
        assertSurvives(Annotated.class, new Annotated("1", "2"));
        assertThat(RecordType.of(Annotated.class).schema().field("b").nullable())
                .isFalse();
    }

    @Test
    void annotationsCountOnARecordsOwnAccessorsAndParameters() {
        record Explicit(String a, String b) {
            Explicit(@Name("first") String a, String b) {
                this.a = a;
                this.b = b;
            }

            @Override
            @Name("second")
            public String b() {
                return b;
            }
        }
        assertThat(columns(Explicit.class)).containsExactly("first", "second");
    }

    static final class Ordered {
        final int low;
        final int high;

        Ordered(int p, int q) {
            if (p < q) {
                low = p;
                high = q;
            } else {
                low = q;
                high = p;
            }
        }
    }

    static final class Scaled {
        final long cents;

        Scaled(long euros) {
            euros *= 100;
            cents = euros;
        }
    }

    static final class Stamped {
        final long created = System.nanoTime();
    }

    static final class Secretive {
        public int shown;
        private int hidden;
    }

    static final class Computed {
        public int a;

        @Name("twice")
        public int getTwice() {
            return 2 * a;
        }
    }

    static final class Torn {
        @Name("x")
        int a;

        @Name("y")
        public int getA() {
            return a;
        }
    }

    static final class Hiding extends Person {
        String first;

        Hiding() {
            super("", "");
        }
    }

    static final class Dated extends Date {}

    @SuppressWarnings("ClassCanBeStatic")
    final class Inner {
        int a;
    }

    @Test
    void aClassThatCouldLoseOrSwapValuesIsRefusedWithAdvice() {
        record Abstract(Entity<Long> entity) {}
        Map.of(
                        Ordered.class, "nothing shows which property parameter 1",
                        Scaled.class, "compile with -parameters",
                        Stamped.class, "'created' has no setter, and no constructor takes it",
                        Secretive.class, "Secretive.hidden is a private field without a getter",
                        Computed.class, "@Name would have no effect on twice",
                        Torn.class, "Torn.a has both",
                        Hiding.class, "Hiding.first hides a field",
                        Dated.class, "extends java.util.Date",
                        Inner.class, "declare it static",
                        Abstract.class, "It is abstract, so seal it, or give it a converter")
                .forEach((type, message) -> assertThatThrownBy(
                                () -> RecordType.of(type).schema())
                        .isInstanceOf(SchemaException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void aSubclassIsWrittenOnlyIfItAddsNoField() {
        Person proxy = new Person("b", "a") {};
        Person employee = new Employee(List.of(), 0, "a", 0, "b", List.of());

        assertThat(roundTrip(Person.class, List.of(proxy)).get(0).last).isEqualTo("b");
        assertThatThrownBy(() -> batchOf(Person.class, List.of(employee)))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("its field 'salary' would be lost");
    }

    static final class Priced {
        public long cents;

        public long getEuros() {
            return cents / 100;
        }

        public void setEuros(long euros) {
            cents = euros * 100;
        }
    }

    @Test
    void aPropertyThatIsComputedFromAnotherDoesNotOverwriteIt() {
        Priced priced = new Priced();
        priced.cents = 150;

        assertSurvives(Priced.class, priced);
    }

    static final class Chain {
        final int length;
        final transient Chain spare;

        Chain(int length) {
            this.length = length;
            this.spare = length < 0 ? new Chain(-length) : null;
        }

        Chain(long length) {
            this.spare = new Chain(length);
            this.length = 0;
        }
    }

    @Test
    void aConstructorThatMakesAnotherObjectDoesNotPassItsParametersOn() {
        assertSurvives(Chain.class, new Chain(3));
    }

    static final class Picky {
        private int x;

        public int getX() {
            return x;
        }

        public void setX(int x) throws IOException {
            if (x < 0) {
                throw new IOException("negative");
            }
            this.x = x;
        }
    }

    @Test
    void aSettersExceptionNamesTheRow() {
        assertThatThrownBy(() -> read(Mapping.column(Type.int32(), 1, -1), Picky.class))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Row 1", "a setter of Picky", "negative");
    }
}
