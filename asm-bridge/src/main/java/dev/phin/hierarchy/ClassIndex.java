package dev.phin.hierarchy;

import dev.phin.hierarchy.Header.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * The classes of one run: the input, its dependencies and the JDK. Shared by all threads.
 *
 * <p>A class is read when it is first asked for. Each entry depends on that class's files alone, so the order of the
 * questions cannot change an answer. Where a name has several definitions, in the input, on the class path or in the
 * releases of Java that a class may run on, only what all agree on counts. A damaged class counts as missing.
 */
public final class ClassIndex implements Closeable {
    private static final int VERSION_OF_RELEASE_0 = Opcodes.V1_8 - 8;

    private final ClassSource input;
    private final ClassSource dependencies;
    private final Jdk jdk;

    /** The oldest release of Java that the code runs on. */
    private final int floor;

    private final Map<Integer, ClassIndex> byFloor;
    private final Map<String, Optional<Header>> headers;
    private final Map<String, Members> members;
    private final @Nullable Consumer<String> watcher;

    /** For code that may run on any release that its version allows. */
    public ClassIndex(ClassSource input, ClassSource dependencies) {
        this(input, dependencies, Jdk.running(), 0);
    }

    private ClassIndex(ClassSource input, ClassSource dependencies, Jdk jdk, int floor) {
        this.input = input;
        this.dependencies = dependencies;
        this.jdk = jdk;
        this.floor = floor;
        byFloor = new ConcurrentHashMap<>(4);
        headers = new ConcurrentHashMap<>();
        members = new ConcurrentHashMap<>();
        watcher = null;
        Releases.preload();
    }

    private ClassIndex(ClassIndex shared, Consumer<String> watcher) {
        input = shared.input;
        dependencies = shared.dependencies;
        jdk = shared.jdk;
        floor = shared.floor;
        byFloor = shared.byFloor;
        headers = shared.headers;
        members = shared.members;
        this.watcher = watcher;
    }

    /** The same index, which tells the watcher each name that it is asked about, even if it knows the answer. */
    public ClassIndex watched(Consumer<String> watcher) {
        return new ClassIndex(this, watcher);
    }

    /**
     * For code that runs on the JDK at {@code jdkHome} or a later one, or if that is null on any that its version allows.
     *
     * @throws IOException if there is no JDK there
     */
    public static ClassIndex open(ClassSource input, ClassSource dependencies, @Nullable Path jdkHome)
            throws IOException {
        Jdk jdk = jdkHome == null ? Jdk.running() : Jdk.at(jdkHome);
        return new ClassIndex(input, dependencies, jdk, jdkHome == null ? 0 : jdk.release());
    }

    /** An index of other classes that shares this one's JDK, and so needs no closing. */
    public ClassIndex withSources(ClassSource input, ClassSource dependencies) {
        return new ClassIndex(input, dependencies, jdk, floor);
    }

    /** Closes the JDK's files. The two sources stay open. */
    @Override
    public void close() throws IOException {
        jdk.close();
    }

    /** Each form that a class of the JDK has in any release that is known. */
    public List<byte[]> inAnyRelease(String name) {
        List<byte[]> forms = Releases.running().find(name, Releases.OLDEST);
        forms.addAll(forms.isEmpty() || jdk.release() > Releases.NEWEST ? jdk.find(name) : List.of());
        return forms;
    }

    /** The lowest version of class file whose releases all have the class; more than any if there is none. */
    public int firstVersionWith(String name) {
        for (int release = Releases.OLDEST; release <= Releases.NEWEST; release++) {
            if (Releases.running().alwaysHas(name, release)) {
                return release + VERSION_OF_RELEASE_0;
            }
        }
        return Integer.MAX_VALUE;
    }

    /** Is it part of the API of some release? */
    public boolean isPublished(String name) {
        return Releases.running().has(name);
    }

    /** May a class of this version run on a release that nothing describes? */
    boolean predatesReleases(int version) {
        return Math.max(floor, version - VERSION_OF_RELEASE_0) < Releases.OLDEST;
    }

    /** The index as a class of this version sees it. */
    ClassIndex seenFrom(int version) {
        int release = Math.max(floor, Math.clamp(version - VERSION_OF_RELEASE_0, Releases.OLDEST, Releases.NEWEST));
        ClassIndex seen = byFloor.computeIfAbsent(release, _ -> new ClassIndex(input, dependencies, jdk, release));
        return watcher == null ? seen : seen.watched(watcher);
    }

    @Nullable
    Header header(String name) {
        tell(name);
        Optional<Header> header = headers.get(name);
        if (header == null) {
            List<byte[]> versions = new ArrayList<>(1);
            Origin origin = find(name, versions);
            header = Optional.ofNullable(Header.agreed(name, origin, versions));
            headers.put(name, header);
        }
        return header.orElse(null);
    }

    Members members(Header header) {
        tell(header.name());
        Members found = members.get(header.name());
        if (found == null) {
            List<byte[]> versions = new ArrayList<>(1);
            if (find(header.name(), versions) == Origin.JDK) {
                versions.addAll(jdk.find(header.name())); // only the real class shows its initializer
            }
            found = Members.agreed(versions);
            members.put(header.name(), found);
        }
        return found;
    }

    private void tell(String name) {
        if (watcher != null) {
            watcher.accept(name);
        }
    }

    /** Collects each definition that might be the one that is loaded. */
    private Origin find(String name, List<byte[]> versions) {
        Releases releases = Releases.running();
        versions.addAll(releases.find(name, floor));
        boolean isCertain = releases.alwaysHas(name, floor) && !versions.isEmpty();
        if (!isCertain || jdk.release() > Releases.NEWEST) {
            List<byte[]> own = jdk.find(name);
            isCertain = !own.isEmpty() && (isCertain || floor > Releases.NEWEST || name.equals(ClassHierarchy.OBJECT));
            versions.addAll(own);
        }
        int inJdk = versions.size();
        versions.addAll(input.find(name));
        boolean isInput = inJdk == 0 && !versions.isEmpty();
        versions.addAll(dependencies.find(name));
        return isCertain ? Origin.JDK : isInput ? Origin.INPUT : Origin.DEPENDENCY;
    }
}
