package dev.tarn.ingest;

import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.LocalStore;
import dev.tarn.internal.storage.io.Location;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;

/** The local disk, with a test looking on as it is changed. The test may wait there, or fail the change. */
public final class WatchedDisk {
    private static final Map<String, Action> ACTIONS = Map.of(
            "create",
            Action.CREATE,
            "draft",
            Action.CREATE,
            "putIfAbsent",
            Action.PUBLISH,
            "put",
            Action.REPLACE,
            "delete",
            Action.DELETE,
            "deleteAll",
            Action.DELETE);

    private WatchedDisk() {}

    enum Action {
        CREATE,
        PUBLISH,
        REPLACE,
        DELETE
    }

    /** A change to a file, which is about to be made or has just been. */
    public record Change(Action action, String file, boolean done) {
        public boolean isCreating() {
            return action == Action.CREATE;
        }

        public boolean isPublishing() {
            return action == Action.PUBLISH;
        }

        boolean is(Action wanted, String prefix, boolean after) {
            return action == wanted && file.startsWith(prefix) && done == after;
        }
    }

    public interface Watcher {
        void see(Change change) throws IOException;
    }

    public static FileStore of(Watcher watcher) {
        FileStore disk = new LocalStore();
        return (FileStore) Proxy.newProxyInstance(
                WatchedDisk.class.getClassLoader(), new Class<?>[] {FileStore.class}, (proxy, method, arguments) -> {
                    Action action = ACTIONS.get(method.getName());
                    if (action != null) {
                        watcher.see(new Change(action, ((Location) arguments[0]).name(), false));
                    }
                    try {
                        Object result = method.invoke(disk, arguments);
                        if (action != null) {
                            watcher.see(new Change(action, ((Location) arguments[0]).name(), true));
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
