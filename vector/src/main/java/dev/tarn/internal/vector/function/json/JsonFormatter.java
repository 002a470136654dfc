package dev.tarn.internal.vector.function.json;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.json.JsonWriter;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.cast.Casts;
import dev.tarn.internal.vector.expression.cast.VariantPrinter;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.KernelFactory.Site;
import java.util.List;

/**
 * Writes values as JSON, a column at a time: first the elements or members of all rows, and then the rows around them. Maps and rows
 * become objects, and what JSON has no type for becomes a string.
 */
public final class JsonFormatter {
    /**
     * The type of text that is JSON already, and so goes into an object or an array without quotes. No statement can name it: the planner
     * wraps such an argument in it.
     */
    public static final Type EMBEDDED = new Type.RowOf(List.of(new Field("json", Scalar.VARCHAR)), false);

    private final Site site;
    private final JsonWriter writer;

    /** Appends the JSON of each row of a column. */
    @FunctionalInterface
    private interface Format {
        void append(Column column, int count, BytesVector out);
    }

    /** Writes a column's rows into a vector of its own, which holds them until the next call. */
    private final class Part {
        final Format format;
        final BytesVector texts = new BytesVector(site.arena());

        Part(Format format) {
            this.format = format;
        }

        BytesVector of(Column column, int count) {
            texts.clear();
            format.append(column, count, texts);
            return texts;
        }
    }

    private JsonFormatter(Site site) {
        this.site = site;
        this.writer = new JsonWriter(site.arena());
    }

    /** Returns the kernel of {@code to_json}. */
    public static Kernel value(Site site) {
        Format format = new JsonFormatter(site).present(site.parameter(0));
        return (arguments, rows, out) -> format.append(arguments.get(0), rows, (BytesVector) out);
    }

    /** Returns the kernel of {@code json_array}. */
    public static Kernel array(Site site) {
        return new JsonFormatter(site).arguments(false);
    }

    /** Returns the kernel of {@code json_object}, whose keys are text. */
    public static Kernel object(Site site) {
        return new JsonFormatter(site).arguments(true);
    }

    private Kernel arguments(boolean object) {
        List<Part> parts = parts(site.parameters());
        return (arguments, rows, out) -> {
            for (int i = 0; i < parts.size(); i++) {
                Column argument = arguments.get(i);
                if (object && i % 2 == 0) {
                    checkKeys(argument, rows);
                }
                parts.get(i).of(argument, argument.isConstant() ? 1 : rows);
            }
            for (int row = 0; row < rows; row++) {
                writer.ascii(object ? '{' : '[');
                for (int i = 0; i < parts.size(); i++) {
                    if (i > 0) {
                        writer.ascii(object && i % 2 == 1 ? ':' : ',');
                    }
                    writer.raw(parts.get(i).texts, arguments.get(i).isConstant() ? 0 : row);
                }
                writer.ascii(object ? '}' : ']').finish((BytesVector) out);
            }
        };
    }

    private static void checkKeys(Column keys, int rows) {
        for (int row = 0; row < rows && keys.values().mayHaveNulls(); row++) {
            if (keys.isNull(row)) {
                throw new TarnException(ErrorKind.INVALID_DATA, "A key of json_object is NULL.");
            }
        }
    }

    private List<Part> parts(List<Type> types) {
        return types.stream().map(type -> new Part(nullable(present(type)))).toList();
    }

    private Format nullable(Format present) {
        Part part = new Part(present);
        Positions room = new Positions();
        return (column, count, out) -> {
            if (!column.values().mayHaveNulls()) {
                present.append(column, count, out);
                return;
            }
            int[] rows = room.ensure(count);
            int kept = Positions.keepPresent(column, Column.allRows(), count, rows);
            if (kept > 0) {
                part.of(column.select(rows, kept), kept);
            }
            for (int row = 0, next = 0; row < count; row++) {
                if (column.isNull(row)) {
                    writer.ascii("null").finish(out);
                } else {
                    out.append(part.texts, next++);
                }
            }
        };
    }

    /** Returns the format of values that are not NULL. */
    private Format present(Type type) {
        if (type.equals(EMBEDDED)) {
            Format raw = nullable((column, count, out) -> out.append(column, count));
            return (column, count, out) -> raw.append(member(column, 0), count, out);
        }
        if (type.equals(new Type.ArrayOf(Scalar.VARCHAR))
                || type.equals(new Type.MapOf(Scalar.VARCHAR, Scalar.VARCHAR))) {
            return this::appendTexts;
        }
        if (type instanceof Type.ArrayOf array) {
            return lists('[', nullable(present(array.element())), ']');
        }
        if (type instanceof Type.MapOf map) {
            return lists('{', entries(map), '}');
        }
        if (type instanceof Type.RowOf row) {
            return rows(row);
        }
        if (type.layout() == Layout.DOUBLE) {
            return floating(type);
        }
        if (type == Scalar.VARIANT) {
            Kernel print = VariantPrinter.kernel(site.zone());
            return (column, count, out) -> print.apply(List.of(column), count, out);
        }
        return type.isNumeric() || type == Scalar.BOOLEAN ? text(type) : quoted(type);
    }

    private Format text(Type type) {
        Kernel cast = Casts.kernel(type, Scalar.VARCHAR, false, site.zone());
        return (column, count, out) -> cast.apply(List.of(column), count, out);
    }

    private Format quoted(Type type) {
        Part texts = type == Scalar.VARCHAR ? null : new Part(text(type));
        return (column, count, out) -> {
            Column strings = texts == null ? column : Column.flat(texts.of(column, count));
            for (int row = 0; row < count; row++) {
                writer.string(strings.bytes(), strings.id(row)).finish(out);
            }
        };
    }

    private Format floating(Type type) {
        Part texts = new Part(text(type));
        return (column, count, out) -> {
            BytesVector numbers = texts.of(column, count);
            for (int row = 0; row < count; row++) {
                double number = column.doubles().get(column.id(row));
                if (Double.isFinite(number)) {
                    out.append(numbers, row);
                } else {
                    writer.ascii(Double.toString(number)).finish(out);
                }
            }
        };
    }

    private Format lists(char open, Format format, char close) {
        BytesVector elements = new BytesVector(site.arena());
        return (column, count, out) -> {
            elements.clear();
            ListVector.visitElements(column, count, (some, size) -> format.append(some, size, elements));
            ListVector lists = (ListVector) column.values();
            for (int row = 0, next = 0; row < count; row++) {
                writer.ascii(open);
                for (int i = 0, length = lists.length(column.id(row)); i < length; i++) {
                    (i == 0 ? writer : writer.ascii(',')).raw(elements, next++);
                }
                writer.ascii(close).finish(out);
            }
        };
    }

    /** Writes arrays or maps of text, whose elements need no pass of their own. */
    private void appendTexts(Column column, int count, BytesVector out) {
        ListVector lists = (ListVector) column.values();
        BytesVector keys = null;
        Vector values = lists.elements();
        if (values instanceof StructVector entries) {
            keys = (BytesVector) entries.members().get(0);
            values = entries.members().get(1);
        }
        for (int row = 0; row < count; row++) {
            writer.ascii(keys == null ? '[' : '{');
            int first = lists.start(column.id(row));
            for (int i = first, end = first + lists.length(column.id(row)); i < end; i++) {
                if (i > first) {
                    writer.ascii(',');
                }
                if (keys != null) {
                    writer.string(keys, i).ascii(':');
                }
                if (values.isNull(i)) {
                    writer.ascii("null");
                } else {
                    writer.string((BytesVector) values, i);
                }
            }
            writer.ascii(keys == null ? ']' : '}').finish(out);
        }
    }

    private Format entries(Type.MapOf type) {
        Part keys = new Part(nullable(quoted(type.key())));
        Part values = new Part(nullable(present(type.value())));
        return (column, count, out) -> {
            keys.of(member(column, 0), count);
            values.of(member(column, 1), count);
            for (int row = 0; row < count; row++) {
                writer.raw(keys.texts, row).ascii(':').raw(values.texts, row).finish(out);
            }
        };
    }

    private Format rows(Type.RowOf type) {
        List<Part> members = parts(Field.types(type.fields()));
        BytesVector names = new BytesVector(site.arena());
        BytesVector prefixes = new BytesVector(site.arena());
        return (column, count, out) -> {
            if (names.size() == 0) {
                Field.names(type.fields()).forEach(names::append);
                for (int i = 0; i < members.size(); i++) {
                    writer.ascii(i == 0 ? "" : ",").string(names, i).ascii(':').finish(prefixes);
                }
            }
            for (int i = 0; i < members.size(); i++) {
                members.get(i).of(member(column, i), count);
            }
            for (int row = 0; row < count; row++) {
                writer.ascii('{');
                for (int i = 0; i < members.size(); i++) {
                    writer.raw(prefixes, i).raw(members.get(i).texts, row);
                }
                writer.ascii('}').finish(out);
            }
        };
    }

    private static Column member(Column rows, int index) {
        return new Column(((StructVector) rows.values()).members().get(index), rows.ids());
    }
}
