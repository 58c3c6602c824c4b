#pragma once

#include "fieldeditor.h"

namespace es {

/// One captioned editor for each property.
class ObjectEditor : public FieldEditor
{
public:
    /// In a union, a property with one possible value tells the branches apart, and so is always sent.
    explicit ObjectEditor(const FieldSlot &slot, bool sendsConstants = false);

protected:
    std::optional<Json> entered() const override;
    void load(const std::optional<Json> &value) override;
    std::vector<FieldEditor *> parts() const override;

private:
    struct Member
    {
        std::string name;
        FieldEditor *editor;
        bool isNullWhenEmpty;
    };

    std::vector<Member> m_members;
    /// Constants, and whatever was loaded that has no editor.
    Json m_others = Json::object();
    Json m_constants = Json::object();
};

/// Edits an optional object or union. The inner editor is created on demand, since a schema can contain
/// itself.
class OptionalEditor : public FieldEditor
{
public:
    explicit OptionalEditor(const FieldSlot &slot);

protected:
    std::optional<Json> entered() const override { return m_inner ? m_inner->value() : std::nullopt; }
    void load(const std::optional<Json> &value) override;
    std::vector<FieldEditor *> parts() const override { return {m_inner ? 1U : 0U, m_inner}; }

private:
    void setPresent(bool present);

    QPushButton *m_toggle;
    FieldEditor *m_inner = nullptr;
};

/// A choice of branch, and that branch's editor.
class UnionEditor : public FieldEditor
{
public:
    explicit UnionEditor(const FieldSlot &slot);

protected:
    std::optional<Json> entered() const override { return m_inner->value(); }
    void load(const std::optional<Json> &value) override;
    std::vector<FieldEditor *> parts() const override { return {m_inner}; }

private:
    void showBranch();

    const std::vector<const Schema *> m_branches;
    QComboBox *m_list;
    FieldEditor *m_inner = nullptr;
};

/// The items of a list, or the entries of a map, which can be added and removed.
class RowsEditor : public FieldEditor
{
public:
    explicit RowsEditor(const FieldSlot &slot);

protected:
    std::optional<Json> entered() const override;
    void load(const std::optional<Json> &value) override;
    std::vector<FieldEditor *> parts() const override;

private:
    struct Row
    {
        QWidget *widget;
        /// Null in a list.
        QLineEdit *key;
        FieldEditor *editor;
    };

    bool isMap() const { return slot.type() == JsonType::Object; }
    const Row &addRow();

    QVBoxLayout *m_column;
    std::vector<Row> m_rows;
};

} // namespace es
