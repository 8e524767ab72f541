#include "importer/talend/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap::importing {
namespace {

/// About the editor, logging, buffers and the shape of the generated Java, or read only under another option.
constexpr std::string_view options_with_no_effect =
    "UNIQUE_NAME ACTIVATE LABEL HINT SHOW_HINT COMMENT INFORMATION CONNECTION_FORMAT COMPONENT_NAME FAMILY VERSION "
    "HELP "
    "TRANSLATED_COMPONENT_NAME DUMMY START STARTABLE SUBTREE_START END_OF_FLOW UPDATE_COMPONENTS SUBJOB_COLOR PREVIEW "
    "SUBJOB_TITLE_COLOR PROPERTY PROPERTY_TYPE REPOSITORY_PROPERTY_TYPE REPOSITORY_ALLOW_AUTO_SWITCH SCHEMA "
    "SCHEMA_TYPE "
    "REPOSITORY_SCHEMA_TYPE SCHEMA_REJECT ENCODING_TYPE MAP TSTATCATCHER_STATS PARALLELIZE_NUMBER SCHEMA_OPT_NUM "
    "XMLNODE_OPT_NUM OPTIMIZE_CODE FLUSHONROW FLUSHONROW_NUM ROW_MODE STREAMNAME TEMP_DIR TMP_FILENAME FILENAMETEXT";

/// Each component that has one of these follows it, refuses it, or reports how it differs.
constexpr std::string_view common_options =
    "FILENAME ENCODING DIE_ON_ERROR CREATE ADVANCED_SEPARATOR THOUSANDS_SEPARATOR DECIMAL_SEPARATOR CHECK_DATE TRIMALL "
    "DELETE_EMPTYFILE ROWSEPARATOR FIELDSEPARATOR CSV_OPTION CSVROWSEPARATOR ESCAPE_CHAR TEXT_ENCLOSURE";

struct OwnOptions {
  std::string_view types;
  std::string_view options;
};

/// The same for the options of some types of component.
constexpr OwnOptions own_options[] = {
    {"tFileInputXML tExtractXMLField", "LOOP_QUERY MAPPING LIMIT IGNORE_NS"},
    {"tFileInputXML tFileInputMSXML", "GENERATION_MODE IGNORE_DTD"},
    {"tFileInputXML", "USE_SEPARATOR FIELD_SEPARATOR"},
    {"tExtractXMLField", "XMLFIELD LOOP_QUERY_BASE XML_TEXT XML_PREFIX"},
    {"tFileInputMSXML", "ROOT_LOOP_QUERY IGNORE_ORDER SCHEMAS"},
    {"tFileInputDelimited",
     "HEADER FOOTER LIMIT REMOVE_EMPTY_ROW NB_RANDOM TRIMSELECT CHECK_FIELDS_NUM DECODE_COLS SKIP_BOM SPLITRECORD "
     "DESTINATION"},
    {"tFixedFlowInput", "NB_ROWS USE_SINGLEMODE VALUES USE_INTABLE INTABLE USE_INLINECONTENT INLINECONTENT"},
    {"tFileInputMSDelimited", "MULTI SCHEMAS COLUMNINDEX USE_MULTISEPARATORS MULTI_SEPARATORS MULTI_KEYVALUES"},
    {"tFileInputMSPositional",
     "FILE_NAME HEADER_RECORD_POSITION HEADER_RECORD_POSITION_LBL SCHEMAS HEADER FOOTER LIMIT DIE_ON_UNKNOWN_HEADER"},
    {"tMap",
     "LINK_STYLE TEMPORARY_DATA_DIRECTORY ROWS_BUFFER_SIZE LKUP_PARALLELIZE ENABLE_AUTO_CONVERT_TYPE "
     "CHANGE_HASH_AND_EQUALS_FOR_BIGDECIMAL"},
    {"tXMLMap", "KEEP_ORDER_FOR_DOCUMENT"},
    {"tAdvancedFileOutputXML tFileOutputMSXML tWriteXMLField",
     "ROOT GROUP LOOP CREATE_EMPTY_ELEMENT ADD_EMPTY_ATTRIBUTE ADD_UNMAPPED_ATTRIBUTE ADD_DOCUMENT_AS_NODE"},
    {"tAdvancedFileOutputXML tWriteXMLField", "OUTPUT_AS_XSD GENERATION_MODE"},
    {"tAdvancedFileOutputXML",
     "MERGE PRETTY_COMPACT FILE_VALID DTD_VALID DTD_NAME DTD_SYSTEMID XSL_VALID XSL_TYPE XSL_HREF SPLIT SPLIT_EVERY "
     "TRIM NOT_TRIM_TEXT"},
    {"tFileOutputMSXML", "TRIM_TEXT ESCAPE_TEXT"},
    {"tWriteXMLField", "XMLFIELD GROUPBYS ROW_NUMBER REMOVE_HEADER EXPAND_EMPTY_ELM XSD_FILE"},
    {"tFileOutputXML",
     "INPUT_IS_DOCUMENT DOCUMENT_COL ROW_TAG ROOT_TAGS MAPPING USE_DYNAMIC_GROUPING GROUP_BY SPLIT SPLIT_EVERY TRIM"},
    {"tFileOutputDelimited",
     "APPEND INCLUDEHEADER SPLIT_EVERY OS_LINE_SEPARATOR_AS_ROW_SEPARATOR FILE_EXIST_EXCEPTION"},
    {"tFileOutputMSDelimited", "USEMULTISEPARATOR BASED_ON_INPUT_SCHEMAS SCHEMAS"},
    {"tLogRow",
     "BASIC_MODE TABLE_PRINT VERTICAL PRINT_HEADER PRINT_UNIQUE PRINT_LABEL PRINT_UNIQUE_LABEL LENGTHS "
     "PRINT_CONTENT_WITH_LOG4J"},
    {"tFileCopy",
     "SOURCE_DERECTORY DESTINATION RENAME DESTINATION_RENAME REMOVE_FILE REPLACE_FILE CREATE_DIRECTORY FAILON"},
    {"tFileDelete", "DIRECTORY PATH FOLDER FOLDER_FILE FAILON NOTE"},
};

bool is_known(const Component& component, const std::string& option) {
  // SCHEMA:SCHEMA_TYPE and the like say where in the repository a value came from.
  if (option.empty() || option.find(':') != std::string::npos) return true;
  return has_word(options_with_no_effect, option) || has_word(common_options, option) ||
         std::ranges::any_of(own_options, [&](const OwnOptions& own) {
           return has_word(own.types, component.type) && has_word(own.options, option);
         });
}

}  // namespace

void report_unfollowed_options(const Translation& translation) {
  const Component& component = translation.component;
  for (const auto& [option, value] : component.values) {
    const bool is_table = component.tables.contains(option);
    const bool is_set = is_table || !(value.empty() || value == "false" || value == "0" || value == R"("")");
    if (is_set && !is_known(component, option))
      translation.note_difference(fmt::format("the option {}{} is not followed.", option, is_table ? "" : '=' + value));
  }
  if (!component.is_on("CREATE", true) || !component.is_on("CREATE_DIRECTORY", true))
    translation.note("a missing folder is made, where the job would fail.");
  for (const FlowSchema& schema : component.schemas) {
    if (std::ranges::count(schema.columns, "Float", &Column::type) > 0)
      translation.script.note("A Float has 64 bits here, so it may be written with more digits than Java's 32 give.");
    if (std::ranges::any_of(schema.columns, [](const Column& column) { return has_word("Float Double", column.type); }))
      translation.script.note("Java writes a float below 0.001 or from 10,000,000 on with an exponent, and we do not.");
  }
}

}  // namespace xmlmap::importing
