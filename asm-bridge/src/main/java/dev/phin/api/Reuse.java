package dev.phin.api;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.archive.Packed;
import dev.phin.cache.Jars;
import dev.phin.cache.Part;
import dev.phin.cache.Parts;
import dev.phin.cache.Rewritten;
import dev.phin.cache.Saved;
import dev.phin.cache.Stamps;
import dev.phin.cache.Store;
import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodFilter;
import dev.phin.engine.Outcome;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.pass.Observer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Spares a run the work that an earlier one did on the same {@link Part}.
 *
 * <p>A class's result depends on its bytes, on the options, on Phin and the JDK, and on the other classes that the
 * engine looks up. All but the last are known beforehand, and make the key. The lookups are saved with the results,
 * which count only while each would find the same again.
 */
final class Reuse {
    /** Optimizes one class. */
    interface Work {
        Rewritten run(Entry entry, ClassIndex index, MethodFilter filter) throws IOException;
    }

    private record Place(Lot lot, int index) {}

    private final Workspace workspace;
    private final Store store;
    private final Parts parts;
    private final String settings;
    private final Map<Entry, Place> places = new HashMap<>();
    private final Map<Container, Lot> archives = new HashMap<>();
    private @Nullable String failure;

    Reuse(Path cache, Options options, Workspace workspace, Plan plan, Jars jars) throws IOException {
        this.workspace = workspace;
        store = new Store(cache);
        parts = new Parts(workspace.containers(), jars, workspace.classPath());
        settings = settings(options);
        List<Part> digested = new ArrayList<>();
        for (Part part : parts.all()) {
            if (Packed.isZip(part.container()) && part.classes().stream().allMatch(it -> plan.whyCopied(it) == null)) {
                Lot lot = new Lot(part);
                for (int i = 0; i < part.classes().size(); i++) {
                    places.put(part.classes().get(i), new Place(lot, i));
                }
                if (part.isArchive()) {
                    archives.put(part.container(), lot);
                }
                digested.add(part);
            }
        }
        digestAll(digested, options.threads());
    }

    /** Left to the workers, it would be done on one thread, since they take the classes of one part after another. */
    private static void digestAll(List<Part> parts, int threads) throws IOException {
        try (InOrder<String> digests = new InOrder<>(threads, Progress.NONE)) {
            // The jars' own thread is working its way from the front.
            for (Part part : parts.reversed()) {
                digests.add(part::digest, 0);
            }
            while (digests.hasNext()) {
                digests.next();
            }
        }
    }

    /** Code of the caller's may do anything, and a self-check is asked for in order to do the work. */
    static boolean suits(Options options) {
        return options.extraPasses().isEmpty()
                && options.classLookup().equals(ClassSource.EMPTY)
                && options.observer().equals(Observer.NONE)
                && !options.selfCheck();
    }

    private static String settings(Options options) throws IOException {
        StringBuilder text = new StringBuilder(Tool.digest(options.jdk()));
        text.append(options.preset()).append(' ').append(options.splitLimit()).append(' ');
        List<String> passes = options.passes() == null ? List.of("of the preset") : options.passes();
        for (List<String> list : List.of(passes, options.disabledPasses(), options.includes(), options.excludes())) {
            for (String item : list) {
                text.append(item.length()).append(':').append(item);
            }
            text.append('\n');
        }
        return Stamps.digest(text.toString());
    }

    /** The class's saved result, or else that of the work. Any thread may call it. */
    Rewritten optimize(Entry entry, ClassIndex index, MethodFilter filter, Work work) throws IOException {
        Place place = places.get(entry);
        if (place == null) {
            return work.run(entry, index, filter);
        }
        Lot lot = place.lot;
        Saved saved = lot.saved();
        if (saved != null) {
            return saved.classes().get(place.index);
        }
        return work.run(entry, index.watched(lot.asked::add), workspace.filter(entry.container(), lot.matched::add));
    }

    /** Hears of each result, in order and on one thread. */
    void took(Entry entry, Rewritten rewritten) throws IOException {
        Place place = places.get(entry);
        if (place != null) {
            place.lot.add(rewritten);
            if (!place.lot.part.isArchive()
                    && place.index == place.lot.part.classes().size() - 1) {
                place.lot.finish(null);
            }
        }
    }

    /** Like {@link Container#write}, but the file may be empty if nothing was edited. */
    boolean write(Container nested, Path file, Container.Editor editor) throws IOException {
        Lot lot = archives.get(nested);
        Saved saved = lot == null ? null : lot.saved();
        boolean edited;
        if (saved == null) {
            edited = nested.write(file, editor, false);
        } else {
            // The editor still takes each class's result, for the report.
            for (Entry entry : nested.entries()) {
                editor.edit(entry);
            }
            Files.write(file, saved.archive());
            edited = saved.archive().length > 0;
        }
        if (lot != null) {
            lot.finish(edited ? file : null);
        }
        return edited;
    }

    /** Ends the run, and gives its warnings. */
    List<String> finish() {
        store.trim();
        return failure == null ? List.of() : List.of(failure);
    }

    /** A part in this run. */
    private final class Lot {
        final Part part;
        final Set<String> asked = ConcurrentHashMap.newKeySet();
        final Set<Integer> matched = ConcurrentHashMap.newKeySet();
        private final List<Rewritten> results = new ArrayList<>();
        private boolean isLookedUp;
        private @Nullable Saved saved;

        Lot(Part part) {
            this.part = part;
        }

        private String key() throws IOException {
            return Stamps.digest(settings + part.digest() + workspace.isIncluded(part.container()));
        }

        synchronized @Nullable Saved saved() throws IOException {
            if (!isLookedUp) {
                String key = key();
                for (int slot = 0; slot < Store.VALUES_PER_KEY && saved == null; slot++) {
                    byte[] value = store.read(key, slot);
                    saved = value == null ? null : Saved.decode(value, part, parts);
                    if (saved != null) {
                        store.touch(key, slot);
                        workspace.noteMatches(saved.matched());
                    }
                }
                isLookedUp = true;
            }
            return saved;
        }

        synchronized void add(Rewritten rewritten) {
            if (saved == null) {
                ClassResult result = rewritten.result();
                results.add(new Rewritten(
                        new ClassResult(
                                result.name(), new byte[0], result.methods(), result.passes(), result.problem()),
                        rewritten.size(),
                        part.isArchive() ? null : rewritten.content()));
            }
        }

        /** Saves what is new, and lets go of it all. */
        synchronized void finish(@Nullable Path archive) throws IOException {
            List<String> names = new ArrayList<>(asked);
            String facts = saved == null && failure == null && isRepeatable() ? parts.facts(part, names) : null;
            if (facts != null) {
                byte[] bytes = archive == null ? new byte[0] : Files.readAllBytes(archive);
                Saved fresh = new Saved(names, facts, List.copyOf(matched), results, bytes);
                try {
                    store.write(key(), fresh.encode());
                } catch (IOException e) {
                    failure = ArchiveException.cannot("write", store.root(), e).getMessage()
                            + "; the next run will repeat this one's work";
                }
            }
            saved = null;
            results.clear();
            asked.clear();
        }

        /** An overflowing stack or an unreadable file may not come again. */
        private boolean isRepeatable() {
            for (Rewritten each : results) {
                if (each.result().problem() != null
                        || each.result().methods().stream().anyMatch(method -> method.outcome() == Outcome.ERROR)) {
                    return false;
                }
            }
            return workspace.classPath().warnings().isEmpty();
        }
    }
}
