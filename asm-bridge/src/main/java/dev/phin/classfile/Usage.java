package dev.phin.classfile;

/** How often the output names each pool entry, from outside the pool and from other entries. */
final class Usage {
    final Pool pool;
    final int[] counts;
    /** The entries in use: first those named from outside the pool, in the order of their first use. */
    final Ints entries;
    /** The bootstrap methods in use, by their old numbers. */
    final Ints bootstraps = new Ints(0);
    /** One more than each bootstrap method's new number. */
    final int[] bootstrapNumbers;

    private final Image input;
    private final Image owner;

    /** The owner is the class file whose pool and bootstrap methods are used. */
    Usage(Image input, Image owner) {
        this.input = input;
        this.owner = owner;
        pool = owner.pool;
        counts = new int[pool.count];
        entries = new Ints(pool.count);
        bootstrapNumbers = new int[owner.bootstraps.size];
    }

    void add(Image image, int from, int to) {
        Ints references = image.references();
        for (int i = references.from(from); i < references.size && references.values[i] < to; i++) {
            add(Bytes.u2(image.bytes, references.values[i]));
        }
    }

    void add(Image image, Body body) {
        add(image, body.start, body.tablesStart);
        for (Body.Table table : body.tables) {
            add(image, table.start(), table.end());
        }
        for (int i = 0; i < body.loads.size; i++) {
            add(Instructions.loaded(body.bytes, body.loads.values[i]));
        }
    }

    boolean isAttributeName(int index) {
        return owner.isAttributeName(index) || (index < input.pool.count && input.isAttributeName(index));
    }

    /** Dependency analyzers read these entries, which are all that javac leaves of a class whose constants it inlined. */
    void addForeignClasses() {
        String own = pool.text(pool.last(Bytes.u2(input.bytes, input.pool.end + 2)));
        String home = own.substring(0, own.lastIndexOf('/') + 1);
        for (int index = 1; index < input.pool.count; index++) {
            if (pool.tags[index] == Pool.CLASS && counts[index] == 0) {
                String name = pool.text(pool.last(index));
                boolean isNeighbour = name.startsWith(home) && name.indexOf('/', home.length()) < 0;
                if (!isNeighbour && !name.startsWith("java/") && !name.startsWith("[")) {
                    add(index);
                }
            }
        }
    }

    /** Adds what the entries so far refer to. */
    void close() {
        for (int i = 0; i < entries.size; i++) {
            int index = entries.values[i];
            int tag = pool.tags[index];
            if (Pool.firstIsIndex(tag)) {
                add(pool.first(index));
            } else if (Pool.hasBootstrap(tag)) {
                addBootstrap(pool.first(index));
            }
            if (Pool.lastIsIndex(tag)) {
                add(pool.last(index));
            }
        }
    }

    private void addBootstrap(int number) {
        if (bootstrapNumbers[number] == 0) {
            if (bootstraps.size == 0) {
                add(Bytes.u2(owner.bytes, owner.bootstrapsStart()));
            }
            bootstraps.add(number);
            bootstrapNumbers[number] = bootstraps.size;
            add(owner, owner.bootstraps.values[number], owner.bootstraps.values[number + 1]);
        }
    }

    private void add(int index) {
        if (counts[index]++ == 0) {
            entries.add(index);
        }
    }
}
