package dev.phin.api;

import dev.phin.archive.Container;
import dev.phin.archive.Damage;
import dev.phin.archive.Entry;
import dev.phin.archive.ModuleInfo;
import dev.phin.archive.RecordedHashes;
import dev.phin.archive.Signatures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a run must leave as it is. Optimizing and checking both ask here, so that they agree. */
final class Plan {
    private final Map<Container, String> modules = new HashMap<>();
    private final Set<String> pinnedModules = new HashSet<>();
    private final RecordedHashes hashes;

    /** Refuses inputs in which there is nothing but damage. */
    Plan(Workspace workspace, int inputs) throws IOException {
        List<Container> roots = new ArrayList<>();
        for (int i = 0; i < inputs; i++) {
            roots.add(workspace.root(i));
        }
        Damage.refuse(roots);
        findPinnedModules(workspace);
        hashes = new RecordedHashes(roots);
    }

    private void findPinnedModules(Workspace workspace) throws IOException {
        for (Container container : workspace.containers()) {
            ModuleInfo module = ModuleInfo.of(container);
            if (module != null) {
                modules.put(container, module.name());
                pinnedModules.addAll(module.pinned());
            }
        }
        for (byte[] descriptor :
                modules.isEmpty() ? List.<byte[]>of() : workspace.classPath().find("module-info")) {
            ModuleInfo module = ModuleInfo.parse(descriptor);
            if (module != null) {
                pinnedModules.addAll(module.pinned());
            }
        }
    }

    RecordedHashes hashes() {
        return hashes;
    }

    /** Why the container is copied with all that it holds, or null if it may change. */
    @Nullable
    String whyCopied(Container container, boolean nested) {
        if (pinnedModules.contains(modules.get(container))) {
            return "another module records its hash";
        }
        return nested && Signatures.isSigned(container) ? "signed" : hashes.pin(container);
    }

    /** Why the class is copied though its container may change, or null if it is not. */
    @Nullable
    String whyCopied(Entry classFile) {
        return hashes.pin(classFile);
    }
}
