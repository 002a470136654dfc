package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.text.PathJoin;
import dev.tarn.internal.vector.function.text.TextBuilder;
import java.io.File;
import java.util.Collections;
import java.util.function.Function;

/** Functions that take a file's path apart, and put one together. */
final class PathFunctions {
    private PathFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Paths of files");
        Definition<KernelFactory> name = library.define(
                        "parse_filename(path[, trim][, separator])",
                        "The last part, without its extension if `trim` is true. Either slash parts them, unless `separator` is `forward_slash`, `backslash` or `system`.")
                .example("parse_filename('logs/03/a.csv', true)", "a");
        forms(name, VARCHAR, separators -> TextBuilder.kernel(separators::fileName));
        name.form(returns(VARCHAR, VARCHAR, BOOLEAN), site -> TextBuilder.kernel(Separators.BOTH::fileName))
                .form(
                        returns(VARCHAR, VARCHAR, BOOLEAN, VARCHAR),
                        site -> Kernels.compiling(2, kind -> TextBuilder.kernel(Separators.named(kind)::fileName)));
        forms(
                library.define("parse_dirpath(path[, separator])", "All before the last part.")
                        .example("parse_dirpath('logs/03/a.csv')", "logs/03"),
                VARCHAR,
                separators -> TextBuilder.kernel(separators::directory));
        forms(
                library.define("parse_dirname(path[, separator])", "The topmost directory.")
                        .example("parse_dirname('logs/03/a.csv')", "logs"),
                VARCHAR,
                separators -> TextBuilder.kernel(separators::topDirectory));
        forms(
                library.define(
                                "parse_path(path[, separator])",
                                "The array of the parts, of which a leading slash is one.")
                        .example("parse_path('/logs/a.csv')", "[/, logs, a.csv]"),
                new Type.ArrayOf(VARCHAR),
                separators -> Kernels.lists(separators::parts));
        library.define(
                        "path_join(path, …)",
                        "Joins paths or URLs with slashes, and resolves `.` and `..`. Only the first may be absolute.")
                .example("path_join('s3://logs/03', '../04', 'a.csv')", "s3://logs/04/a.csv")
                .form(
                        arguments -> arguments.count() == 0
                                ? null
                                : returns(
                                                VARCHAR,
                                                Collections.nCopies(arguments.count(), VARCHAR)
                                                        .toArray(Type[]::new))
                                        .apply(arguments),
                        site -> TextBuilder.kernel(new PathJoin()::join));
    }

    private static void forms(Definition<KernelFactory> function, Type result, Function<Separators, Kernel> kernel) {
        function.trait(NEVER_FAILS)
                .form(returns(result, VARCHAR), site -> kernel.apply(Separators.BOTH))
                .form(
                        returns(result, VARCHAR, VARCHAR),
                        site -> Kernels.compiling(1, kind -> kernel.apply(Separators.named(kind))));
    }

    /** The bytes that part a path, which is the first argument. */
    private record Separators(char one, char other) {
        static final Separators BOTH = new Separators('/', '\\');

        static Separators named(String kind) {
            return switch (kind) {
                case "forward_slash" -> new Separators('/', '/');
                case "backslash" -> new Separators('\\', '\\');
                case "system" -> new Separators(File.separatorChar, File.separatorChar);
                default -> BOTH;
            };
        }

        void fileName(ArgumentRow in, TextBuilder out) {
            int start = last(in) + 1;
            int dot = in.count() > 1 && in.getLong(1) != 0 ? new Separators('.', '.').last(in) : -1;
            out.append(in.data(0), in.start(0) + start, in.start(0) + (dot >= start ? dot : in.length(0)));
        }

        void directory(ArgumentRow in, TextBuilder out) {
            int last = last(in);
            out.append(in.data(0), in.start(0), in.start(0) + (last == 0 && in.length(0) == 1 ? 1 : Math.max(0, last)));
        }

        void topDirectory(ArgumentRow in, TextBuilder out) {
            int first = next(in, 0);
            out.append(in.data(0), in.start(0), in.start(0) + (first == in.length(0) ? 0 : Math.max(1, first)));
        }

        void parts(ArgumentRow in, Vector parts) {
            for (int start = 0, end; start < in.length(0); start = end + 1) {
                end = next(in, start);
                if (end > start || start == 0) {
                    ((BytesVector) parts).append(in.data(0), in.start(0) + start, Math.max(1, end - start));
                }
            }
        }

        @PerValue
        private int next(ArgumentRow in, int from) {
            int at = from;
            while (at < in.length(0) && !isAt(in, at)) {
                at++;
            }
            return at;
        }

        private int last(ArgumentRow in) {
            int at = in.length(0) - 1;
            while (at >= 0 && !isAt(in, at)) {
                at--;
            }
            return at;
        }

        private boolean isAt(ArgumentRow in, int at) {
            byte b = in.data(0).byteAt(in.start(0) + at);
            return b == one || b == other;
        }
    }
}
