package dev.tarn.files;

import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.LocalStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.apache.commons.io.function.IORunnable;

/** The local disk, with a test looking on before each step that writes plain files. The test may fail the step. */
final class WatchedDrafts {
    private static final Set<String> STEPS = Set.of("draft", "backUp", "stage", "publish", "delete");

    private WatchedDrafts() {}

    static FileStore of(IORunnable watcher) {
        return watch(FileStore.class, new LocalStore(), watcher);
    }

    private static <T> T watch(Class<T> type, T real, IORunnable watcher) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (STEPS.contains(method.getName())) {
                        watcher.run();
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Draft draft ? watch(Draft.class, draft, watcher) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
