#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "core/cuda/card_names.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/cuda/nvidia_smi.hpp"
#include "core/display/source_links.hpp"
#include "server/http/requested.hpp"
#include "server/pages/grid_part.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/views/card_view.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_asked_cards = 16;

Json answer_look(Answer answer, Basis basis) {
  static const std::map<Answer, Json> looks{
      {Answer::yes, {{"style", "passed"}, {"symbol", "✓"}, {"word", "Yes"}}},
      {Answer::probably, {{"style", "built"}, {"symbol", "○"}, {"word", "Probably"}}},
      {Answer::partly, {{"style", "known"}, {"symbol", "△"}, {"word", "Partly"}}},
      {Answer::no, {{"style", "failed"}, {"symbol", "✗"}, {"word", "No"}}},
      {Answer::unknown, {{"style", "untested"}, {"symbol", "?"}, {"word", "Unknown"}}}};
  static const std::map<Basis, const char*> bases{{Basis::tested, "tested"},
                                                  {Basis::rehearsed, "rehearsed, not tested"},
                                                  {Basis::inferred, "inferred, not tested"},
                                                  {Basis::unknown, ""}};
  auto look = looks.at(answer);
  if (answer == Answer::probably && basis == Basis::rehearsed) look.update({{"style", "rehearsed"}, {"symbol", "◐"}});
  look["basis"] = bases.at(basis);
  return look;
}

std::string address_for_card(const Request& request, const std::string& card, const std::string& driver) {
  return with_query(
      request.path,
      {{"card", card}, {"driver", driver}, {"toolkit", request.text("toolkit")}, {"ref", request.text("ref")}});
}

/// Semicolons stand between the cards of one host.
Strings requested_cards(const Request& request) {
  Strings cards;
  for (const auto& card : split(request.text("card"), ";")) {
    if (!trim(card).empty()) cards.emplace_back(trim(card));
  }
  if (cards.size() > max_asked_cards) throw InputError(formatted("give at most {} cards", max_asked_cards));
  return cards;
}

Json summary_part(const CardQuestion& question, const CardAnswer& answer) {
  return {{"look", answer_look(answer.answer, answer.basis)},
          {"reason", from_source_root(answer.reason)},
          {"notes", answer.notes},
          {"not_tested", answer.not_tested},
          {"gpu", question.gpu.name()},
          {"cards", card_names(question.gpu)}};
}

/// One card that cannot be read leaves the others their answers.
Json several_answers(Connection& connection, const Board& board, const Request& request, const Strings& cards) {
  auto parts = Json::array();
  for (const auto& card : cards) {
    Json part{{"name", shortened(card, 100)}};
    try {
      const auto question = requested_question(request, card);
      part["summary"] = summary_part(question, card_view(connection, question, board));
      part["url"] = address_for_card(request, card, request.text("driver"));
    } catch (const InputError& error) {
      if (capability_of_card(card)) throw;  // the toolkit or the driver is at fault
      part["doubt"] = error.what();
    }
    parts.push_back(part);
  }
  return parts;
}

Json answer_part(Connection& connection, const Board& board, const Request& request, const std::string& card) {
  const auto question = requested_question(request, card);
  auto answer = card_view(connection, question, board);
  const auto page = request.page(50, 1000);
  Json part{{"summary", summary_part(question, answer)},
            {"flags", answer.flags},
            {"flags_cell_id", answer.flags_cell_id},
            {"pager", pager_part(request, page, page.cut(answer.findings))},
            {"findings", Json::array()}};
  const auto names = cell_names(connection, board);
  for (const auto& finding : answer.findings) {
    const auto& cell = board.cell(finding.cell_id);
    part["findings"].push_back({{"cell_id", finding.cell_id},
                                {"label", names.of(cell)},
                                {"tested", tested_source_part(board, cell)},
                                {"look", answer_look(finding.answer, finding.basis)},
                                {"reason", from_source_root(finding.reason)}});
  }
  return part;
}

/// Newest cards first, with any toolkit and driver.
Json family_answers(const Board& board, const Request& request) {
  auto rows = Json::array();
  for (const auto& family : card_families()) {
    const Arch gpu{family.capability};
    const auto answer = answer_on_board({gpu}, board);
    rows.insert(rows.begin(),
                Json{{"gpu", gpu.name()},
                     {"cards", card_names(gpu)},
                     {"look", answer_look(answer.answer, answer.basis)},
                     {"url", with_query(request.path, {{"card", gpu.name()}, {"ref", request.text("ref")}})}});
  }
  return rows;
}

/// A mistake is shown beside the form, which keeps what was typed.
Response render_check(Context& context, const Request& request, std::string problem) {
  return context.database.read([&](Connection& connection) {
    const auto board = requested_board(connection, request);
    Json data{{"tabs", tabs_part(board.project, request.text("ref"), "check")},
              {"path", request.path},
              {"shown_ref", short_ref(board.ref)},
              {"local", board.local}};
    for (const auto* name : {"card", "toolkit", "driver", "ref", "output"}) data[name] = request.text(name);
    for (const auto& family : card_families()) {
      for (const auto& model : family.models) data["models"].push_back(model.name);
    }
    for (const auto& release : toolkit_releases()) data["toolkits"].push_back(release.version);
    try {
      const auto cards = problem.empty() ? requested_cards(request) : Strings();
      if (cards.size() == 1) data["answer"] = answer_part(connection, board, request, cards[0]);
      if (cards.size() > 1) data["several"] = several_answers(connection, board, request, cards);
    } catch (const InputError& error) {
      problem = error.what();
    }
    if (!data.contains("answer") && !data.contains("several")) data["families"] = family_answers(board, request);
    data["problem"] = problem;
    auto response = render_page("check", "Will it run on mine?", data);
    if (!problem.empty()) response.status = 400;
    return response;
  });
}

}  // namespace

Response check_page(Context& context, const Request& request) { return render_check(context, request, ""); }

Response check_pasted_output(Context& context, const Request& request) {
  auto form = request;
  form.parameters.merge(parse_query(request.body));
  const auto summary = read_nvidia_smi(form.text("output"));
  if (summary.cards.empty())
    return render_check(context, form, "that text names no card; paste all that 'nvidia-smi' prints");
  return {.status = 303, .location = address_for_card(form, join(summary.cards, "; "), summary.driver)};
}

}  // namespace archgrid
