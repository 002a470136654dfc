package dev.tarn.internal.sql;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.syntax.AlterClause;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.DeclaredType;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNodeList;

/** Looks up the names of an ALTER TABLE. Each clause sees the columns that those before it added or dropped. */
final class Alterations {
    private final QueryResolver resolver;
    private final List<TableColumn> columns;
    private final MemberAlterations members = new MemberAlterations();
    private final List<Alteration> alterations = new ArrayList<>();

    private final Set<String> added = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> renamed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private Alterations(TableSchema schema, QueryResolver resolver) {
        this.resolver = resolver;
        this.columns = new ArrayList<>(schema.columns());
    }

    static List<Alteration> of(List<AlterClause> clauses, TableSchema schema, QueryResolver resolver) {
        Alterations planned = new Alterations(schema, resolver);
        clauses.forEach(planned::apply);
        return List.copyOf(planned.alterations);
    }

    private void apply(AlterClause clause) {
        if (clause instanceof AlterClause.Add add) {
            add(add);
        } else if (clause instanceof AlterClause.Drop drop) {
            drop(drop);
        } else if (clause instanceof AlterClause.Rename rename) {
            rename(rename);
        } else if (clause instanceof AlterClause.Modify modify) {
            modify(modify);
        } else if (clause instanceof AlterClause.SetDefault set) {
            TableColumn column = existing(set.column());
            checkNotAmong(members.columns(), set.column(), "changes members of");
            alterations.add(new Alteration.SetDefault(
                    column.name(), Defaults.declare(set.value(), new Field(column.name(), column.type()), resolver)));
        } else if (clause instanceof AlterClause.SetOptions set) {
            Schemas.options(set.options())
                    .forEach((key, value) -> alterations.add(new Alteration.SetOption(key, value)));
        } else {
            alterations.add(new Alteration.ResetOption(((AlterClause.ResetOption) clause).key()));
        }
    }

    private void add(AlterClause.Add add) {
        Command.Column written = add.column();
        SqlIdentifier name = written.name();
        if (!name.isSimple()) {
            if (written.defaultValue() != null) {
                throw SqlError.unsupported(name.getParserPosition(), "DEFAULT on a member of a ROW");
            }
            members.add(existing(name), add, nullable(written)).ifPresent(alterations::add);
            return;
        }
        if (add.ifNotExists() && exists(name)) {
            return;
        }
        checkFree(name);
        if (columns.size() >= Limits.COLUMNS) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    name.getParserPosition(),
                    "The table would have more than 10,000 columns.");
        }
        int unlessAfter = add.first() ? 0 : columns.size();
        int position = add.after() == null ? unlessAfter : find(add.after()) + 1;
        TableColumn column = nullable(written);
        columns.add(position, column);
        added.add(column.name());
        alterations.add(new Alteration.AddColumn(column, position));
    }

    private TableColumn nullable(Command.Column written) {
        if (!written.nullable()) {
            throw SqlError.invalid(
                    written.name().getParserPosition(),
                    "A new column cannot be NOT NULL, because existing rows have no value for it.");
        }
        return Schemas.column(written, resolver);
    }

    private void drop(AlterClause.Drop drop) {
        SqlIdentifier name = drop.column();
        if (drop.ifExists() && !exists(name.getComponent(0))) {
            return;
        }
        if (name.isSimple()) {
            alterations.add(new Alteration.DropColumn(columns.remove(find(name)).name()));
        } else {
            members.drop(existing(name), drop).ifPresent(alterations::add);
        }
    }

    private void rename(AlterClause.Rename rename) {
        if (!rename.column().isSimple()) {
            alterations.add(members.rename(existing(rename.column()), rename));
            return;
        }
        String name = columns.get(find(rename.column())).name();
        if (!name.equalsIgnoreCase(rename.newName().getSimple())) {
            checkFree(rename.newName());
        }
        renamed.add(name);
        renamed.add(rename.newName().getSimple());
        alterations.add(new Alteration.RenameColumn(name, rename.newName().getSimple()));
    }

    /** Returns the column that a path begins with, which the table must have had before the statement. */
    private TableColumn existing(SqlIdentifier path) {
        checkNotAmong(added, path.getComponent(0), "adds");
        return columns.get(find(path.getComponent(0)));
    }

    private void modify(AlterClause.Modify modify) {
        TableColumn before = existing(modify.column());
        DeclaredType type = requireNonNullElse(modify.type(), new DeclaredType(before.type(), before.declaredType()));
        boolean nullable = requireNonNullElse(modify.nullable(), before.nullable());
        TableColumn after = new TableColumn(before.name(), type.type(), type.ofColumn(), nullable, modify.comment());
        columns.set(columns.indexOf(before), after);
        alterations.add(new Alteration.ModifyColumn(after));
    }

    private static void checkNotAmong(Set<String> changed, SqlIdentifier name, String verb) {
        if (changed.contains(name.getSimple())) {
            throw SqlError.invalid(
                    name.getParserPosition(),
                    "An earlier clause %s the column '%s'. Put this one in a statement of its own."
                            .formatted(verb, name.getSimple()));
        }
    }

    private int find(SqlIdentifier name) {
        checkNotAmong(renamed, name, "renames");
        return Schemas.find(
                        SqlNodeList.of(name),
                        columns.stream().map(TableColumn::name).toList())
                .get(0);
    }

    private boolean exists(SqlIdentifier name) {
        return columns.stream().map(TableColumn::name).anyMatch(name.getSimple()::equalsIgnoreCase);
    }

    private void checkFree(SqlIdentifier name) {
        if (exists(name)) {
            throw new SqlError(
                    ErrorKind.ALREADY_EXISTS,
                    name.getParserPosition(),
                    "The table already has a column '" + name.getSimple() + "'.");
        }
    }
}
