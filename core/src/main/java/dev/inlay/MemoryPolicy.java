package dev.inlay;

/**
 * How Inlay divides memory. Each entry is a fraction of the maximum heap, of a {@link MemoryBudget}'s limit, or of one
 * job's {@linkplain MemoryBudget#share() share} of that limit, and some have a floor and a ceiling in bytes.
 *
 * <p>Jobs book their large buffers on the budget. What they hold only for speed they give up once it is {@link #TIGHT}.
 * What they cannot do without they wait for, until it fits in {@link #TURNS}. The figures may change in any release.
 */
public enum MemoryPolicy {
    /** The limit of the shared budget. The rest is for the program and the collector. */
    DEFAULT_BUDGET(Whole.HEAP, 3 / 4.0),
    /** Above this the collector struggles. The jobs of a budget may together pass its limit, but never this. */
    FULL_HEAP(Whole.HEAP, 7 / 8.0),
    /** Jobs run side by side, and scans read ahead, while their {@linkplain #footprint footprints} fit in this. */
    TURNS(Whole.HEAP, 1 / 2.0),
    /** When the running jobs stand still, they may be waiting for the next in line, which may then fill this. */
    TURNS_AT_STANDSTILL(Whole.HEAP, 3 / 4.0),
    /** A job below this is not what fills a heap, and a lookup should not queue behind large scans. */
    JOB_WITHOUT_TURN(Whole.HEAP, 1 / 1024.0),
    /** Above this, scans stop reading ahead and writers end row groups, which can double what they hold. */
    TIGHT(Whole.LIMIT, 1 / 2.0),
    /** The same among many jobs with small shares, since each gives way only when it next runs. */
    TIGHT_IN_A_CROWD(Whole.LIMIT, 1 / 4.0),
    /** Requests ahead and rows to sort stop short of {@link #TIGHT}, so that they do not slow down other jobs. */
    BELOW_TIGHT(Whole.LIMIT, 2 / 5.0),

    /** A scan's batch. Wide rows make shorter batches. */
    BATCH(Whole.LIMIT, 1 / 16.0, 0, 16 << 20),
    /** A scan's batch shrinks as the budget gets more users, but stays worth its overhead. */
    BATCH_AMONG_JOBS(Whole.SHARE, 1 / 8.0, 64 << 10, Long.MAX_VALUE),
    /** The pages and dictionaries that a scan holds for rows whose turn has not come. */
    WORK_AHEAD(Whole.LIMIT, 1 / 4.0),
    /** The batches that wait for a scan's consumer. */
    RESULTS_AHEAD(Whole.LIMIT, 1 / 8.0),
    /** The bytes of one remote file that are fetched and not yet decoded. More does not hide more latency. */
    FETCHED(Whole.LIMIT, 1 / 4.0, 0, 128 << 20),
    /** What one user keeps because it may be needed again: page arrays, footers, or a reader's indexes and dictionaries. */
    CACHE(Whole.LIMIT, 1 / 8.0),
    /** Open readers keep more indexes and dictionaries only while they and all jobs together hold less than this. */
    LOOKUP_CACHES(Whole.LIMIT, 1 / 4.0),
    /** A reader that keeps less than this does not book it, as it does not book a small footer. */
    UNBOOKED_CACHE(Whole.LIMIT, 1 / 256.0, 0, 64 << 10),
    /** The groups of an aggregate. The rest is for reading, and for the copies that growing and sorting them take. */
    GROUPS(Whole.LIMIT, 1 / 2.0),
    /** The groups that an aggregate's threads keep to themselves. Beyond this they merge them as they go. */
    GROUPS_OF_THREADS(Whole.LIMIT, 1 / 8.0),
    /** The columns that a parallel stream hands to one thread. */
    STREAM_SPLIT(Whole.SHARE, 1 / 4.0, 0, 4 << 20),

    /** The rows that a writer gathers into a batch. They are not booked, so hundreds of writers each gather fewer. */
    GATHERED_ROWS(Whole.SHARE, 1 / 16.0, 32 << 10, Long.MAX_VALUE),
    /** The footers that a write of many files keeps in memory for its caller. The others go to a temporary file. */
    WRITTEN_FOOTERS(Whole.SHARE, 1 / 16.0, 256 << 10, Long.MAX_VALUE),
    /** A page, if the options allow a larger one. Its dictionary and its encoding take several times its size. */
    PAGE(Whole.LIMIT, 1 / 16.0, 8 << 10, Integer.MAX_VALUE),
    /** The pages that wait to be encoded. */
    ENCODING_BACKLOG(Whole.LIMIT, 1 / 32.0),
    /** What a writer may keep of a tight budget, so that others cannot force tiny row groups on it. */
    WRITER_FLOOR(Whole.LIMIT, 1 / 512.0),
    /** The same once the budget is half again past tight, so that a few hundred writers fit in what is left. */
    WRITER_LAST_FLOOR(Whole.LIMIT, 1 / 2048.0),
    /** The most that either floor rises to for a writer of very many columns. */
    WIDE_WRITER_FLOOR(Whole.LIMIT, 1 / 4.0),
    /** What a sort or an upload may keep whatever others hold, so that it does not go to disk in tiny pieces. */
    SPILL_FLOOR(Whole.SHARE, 1 / 4.0),
    /** The batches in which a sort keeps and passes on rows. */
    SORT_BATCH(Whole.SHARE, 1 / 8.0, 0, 4 << 20),
    /** The batches that other threads make ahead of a writer. Added to {@link #BELOW_TIGHT}, it is still not tight. */
    BATCHES_AHEAD(Whole.LIMIT, 1 / 20.0),
    /** What sorted rows leave to the file that they go to, if need be by spilling, so that its row groups are not tiny. */
    BESIDE_SORTED_ROWS(Whole.LIMIT, 1 / 3.0, 0, 64 << 20),
    /** The rows that a sink queues while it commits. Beyond this its callers wait. */
    SINK_BACKLOG(Whole.LIMIT, 1 / 20.0, 0, 32 << 20),
    /** The longest stream that a reader copies to the heap, and not to a temporary file. */
    SPOOLED_STREAM(Whole.LIMIT, 1 / 16.0, 0, 32 << 20),
    /** Beyond their floor, parts of uploads and copies of streams stay in memory only while all jobs together hold less than this. */
    UPLOAD_PARTS(Whole.LIMIT, 1 / 4.0),

    /** The largest footer that is read by default. It is parsed before anything is booked. */
    FOOTER(Whole.HEAP, 1 / 4.0, 0, 256 << 20),
    /** The largest record of a commit, which is held as bytes, as text, as lines and as keys. */
    COMMIT_RECORD(Whole.HEAP, 1 / 8.0),
    /** The largest record of CSV or JSON. Parsing it takes several times its size. */
    TEXT_RECORD(Whole.HEAP, 1 / 16.0, 0, 512 << 20),
    /** The text that is parsed ahead. With the columns made of it, it takes up to 30 times its size. */
    TEXT_AHEAD(Whole.HEAP, 1 / 100.0),
    /** The start of a stream of text that is kept to infer types from. */
    TEXT_SAMPLE(Whole.HEAP, 1 / 32.0, 0, 32 << 20),
    /** The native codecs' buffers outside the heap, where the JVM allows as much as in the heap by default. */
    DIRECT_BUFFERS(Whole.HEAP, 1 / 4.0, 0, 1 << 30);

    private enum Whole {
        HEAP,
        LIMIT,
        SHARE
    }

    static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    private final Whole whole;
    private final double fraction;
    private final long floor;
    private final long ceiling;

    MemoryPolicy(Whole whole, double fraction) {
        this(whole, fraction, 0, Long.MAX_VALUE);
    }

    MemoryPolicy(Whole whole, double fraction, long floor, long ceiling) {
        this.whole = whole;
        this.fraction = fraction;
        this.floor = floor;
        this.ceiling = ceiling;
    }

    /** This entry's bytes under the shared budget, which is as good as any for a fraction of the heap. */
    public long bytes() {
        return bytes(MemoryBudget.shared());
    }

    /** This entry's bytes for a job of that budget, as things are now. */
    public long bytes(MemoryBudget budget) {
        return of(whole == Whole.SHARE ? budget.share() : whole == Whole.LIMIT ? budget.limit() : HEAP_BYTES);
    }

    /** This entry's bytes if the heap, limit or share that it divides had this size. */
    public long of(long wholeBytes) {
        return Math.max(floor, Math.min(ceiling, (long) (fraction * wholeBytes)));
    }

    /** What a writer of so many columns may keep although the budget is tight. Each column needs a kilobyte. */
    public static long writerFloor(MemoryBudget budget, int columns) {
        long tightAbove = budget.used() + budget.headroom();
        MemoryPolicy floor = budget.used() > tightAbove / 2 * 3 ? WRITER_LAST_FLOOR : WRITER_FLOOR;
        return Math.min(WIDE_WRITER_FLOOR.bytes(budget), Math.max(floor.bytes(budget), 1024L * columns));
    }

    /** How many bytes of rows such a writer copies between two looks at the budget. A copy takes up to eight times that. */
    public static long writerStep(MemoryBudget budget, int columns) {
        long withinFloor = writerFloor(budget, columns) / 8;
        return budget.isTight() ? withinFloor : Math.max(withinFloor, (budget.limit() - budget.used()) / 32);
    }

    /** What an array takes of the heap, which is at most twice its size. G1 gives whole regions to large arrays. */
    public static long footprint(long bytes) {
        long region = Math.max(1 << 20, Math.min(Long.highestOneBit(HEAP_BYTES / 1024 - 1), 32 << 20));
        return bytes < region / 2 ? bytes : (bytes / region + 1) * region;
    }

    /** Jobs are a crowd when there are dozens, and each has room for only a few large pages. */
    static long tightAbove(long limit, int jobs) {
        return (jobs >= 32 && limit / jobs < 8 << 20 ? TIGHT_IN_A_CROWD : TIGHT).of(limit);
    }
}
